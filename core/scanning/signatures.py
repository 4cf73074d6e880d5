"""Short digests of names, sizes and times, by which unchanged files are passed over."""

import hashlib
import os
from collections.abc import Sequence

from core.photos.records import Listing, PhotoFiles

# Raise it when decoding, pairing or metadata change: every file is then read again, though no
# known picture is analysed again.
_READER_VERSION = 1


def of_photo(files: PhotoFiles) -> bytes:
    """Leaves the folder out, so it still holds after a move."""
    members = (files.primary, *files.companions, *files.borrowed)
    return _digest([os.path.basename(each.path) for each in members], [e[1:] for e in members])


def of_listing(listing: Listing) -> bytes:
    paths, *stamps = zip(*listing.files, strict=True) if listing.files else ((),)
    return _digest(paths, (stamps, listing.skipped))


def _digest(names: Sequence[str], details: object) -> bytes:
    text = "\0".join((f"{_READER_VERSION}{details!r}", *names))
    return hashlib.sha256(os.fsencode(text)).digest()[:12]
