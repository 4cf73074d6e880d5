"""Where things are in an archive. docs/archive.md describes each."""

FORMAT_VERSION = 1

DECLARATION = "bagit.txt"
BAG_INFO = "bag-info.txt"
MANIFEST = "manifest-sha256.txt"
TAG_MANIFEST = "tagmanifest-sha256.txt"
PAYLOAD = "data"

README = "README.txt"
CATALOGUE = "catalogue.csv"
FRONT_PAGE = "index.html"
GALLERY = "gallery"
SET_ASIDE = "set-aside"
UNFINISHED = "EXPORT-UNFINISHED.txt"

RECORDS = "keepsake-records"
# Twice, because repair needs it and so cannot make it again.
LEDGERS = (f"{RECORDS}/photos.jsonl", f"{RECORDS}/photos-spare.jsonl")
JOURNAL = f"{RECORDS}/journal.jsonl"
