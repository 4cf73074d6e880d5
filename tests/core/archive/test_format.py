"""Format 1 as it was first written. Every later release must read this."""

import hashlib

from core.archive.description import Choice
from core.archive.ledger import Ledger, Role
from core.archive.manifests import tag_manifest

RECORD = (
    b'{"keepsake_archive": 1, "updated": "2027-01-02", "documents": {"bagit.txt": "b0"}, '
    b'"guests": [], "left_out": {"Trip": [["/photos/gone.jpg", "No longer there"]]}}\n'
    b'{"photo": "00000000000000ff", "collection": "Trip", "choice": "chosen", "stars": 4, '
    b'"keywords": ["Gran"], "own_stars": true, "own_keywords": false, "caption": null, '
    b'"camera": null, "taken": "2023-05-06T10:00:00", "utc_offset": -330, "lat": null, '
    b'"lon": null, "event": "2023-05-06T09:00:00", "place": null, "aspect": 1.5, "files": ['
    b'{"role": "original", "path": "data/2023/Trip/a.jpg", "sha256": "a0", "size": 9, '
    b'"mtime_ns": 1, "origin": "/photos/caf\\udce9.jpg"}, '
    b'{"role": "preview", "path": "gallery/previews/0/ff.jpg", "sha256": "c0", "size": 5, '
    b'"mtime_ns": 2, "origin": ""}]}\n'
)
STORED = RECORD + b'{"sha256": "%s"}\n' % hashlib.sha256(RECORD).hexdigest().encode()


def test_a_record_of_format_1_is_read():
    ledger = Ledger.from_bytes(STORED)
    entry = ledger.entries[255]
    assert (entry.description.choice, entry.description.stars) == (Choice.CHOSEN, 4)
    assert (entry.description.keywords, entry.description.offset_text) == (("Gran",), "-05:30")
    assert [item.role for item in entry.items] == [Role.ORIGINAL, Role.PREVIEW]
    assert entry.original.origin == "/photos/caf\udce9.jpg"
    assert ledger.left_out() == [("/photos/gone.jpg", "No longer there")]


def test_its_tag_manifest_is_still_derived_the_same_way():
    record = hashlib.sha256(STORED).hexdigest()
    assert tag_manifest(Ledger.from_bytes(STORED), STORED).decode().splitlines() == [
        "b0  bagit.txt",
        "c0  gallery/previews/0/ff.jpg",
        f"{record}  keepsake-records/photos-spare.jsonl",
        f"{record}  keepsake-records/photos.jsonl",
    ]
