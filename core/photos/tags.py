"""Finding the blocks of EXIF, XMP and IPTC in each kind of file."""

from contextlib import suppress
from io import BytesIO
from typing import IO, Any, NamedTuple

from PIL.ExifTags import Base

from core.photos import boxes, exif
from core.photos.exif import Directory, Exif
from core.photos.records import Metadata

_PHOTOSHOP_IPTC = 0x0404
_CANON_UUID = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48")
_XMP_UUID = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")


class Tags(NamedTuple):
    exif: Exif
    xmp: bytes = b""
    iptc: bytes = b""
    # What the RAW decoder found in the maker's own structures.
    maker: Metadata = Metadata()


def from_info(info: dict[Any, Any]) -> Tags:
    """From the `info` of a picture that Pillow or pillow-heif has read."""
    resources = info.get("photoshop")
    iptc = resources.get(_PHOTOSHOP_IPTC) if isinstance(resources, dict) else None
    iptc = iptc or _block(info, "iptc")
    return Tags(
        exif.from_block(_block(info, "exif") or _block(info, "APP1")),
        _block(info, "xmp"),
        iptc[max(iptc.find(b"\x1c\x02"), 0) :],  # PNG keeps Photoshop's wrapper
    )


def from_tiff(file: IO[bytes]) -> Tags:
    """From a TIFF, or one of the many RAW formats that are built like one."""
    found = exif.from_file(file)
    return Tags(found, found.main.raw(Base.XMLPacket), found.main.raw(Base.IPTCNAA))


def from_cr3(data: bytes) -> Tags:
    """Canon's CR3 keeps each EXIF table as a small TIFF in a box of its own."""
    whole = memoryview(data)
    canon = boxes.find_uuid(boxes.find(whole, b"moov"), _CANON_UUID)
    tables = (Directory(BytesIO(boxes.find(canon, kind))) for kind in (b"CMT1", b"CMT2", b"CMT4"))
    return Tags(Exif(*tables), bytes(boxes.find_uuid(whole, _XMP_UUID)))


def _block(info: dict[Any, Any], kind: str) -> bytes:
    if isinstance(found := info.get(kind), bytes):
        return found
    # In a PNG, ImageMagick, GIMP and digiKam write hexadecimal text under three header lines.
    with suppress(KeyError, IndexError, ValueError):
        return bytes.fromhex(info[f"Raw profile type {kind}"].split("\n", 3)[3])
    return b""
