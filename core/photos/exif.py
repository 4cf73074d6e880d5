"""Reading EXIF, from a block inside a picture or from a file that is itself built like a TIFF."""

from contextlib import suppress
from dataclasses import dataclass, field
from io import BytesIO
from typing import IO, Any

from PIL.ExifTags import GPS, IFD, Base, Interop
from PIL.TiffImagePlugin import ImageFileDirectory_v2

from core.photos import dates, values
from core.photos.records import Metadata

_PANASONIC_ISO = 0x17


class Directory:
    """One table of tags. A tag that is missing or damaged reads as None."""

    def __init__(self, file: IO[bytes] | None = None, offset: object = None) -> None:
        """The table at `offset` in a TIFF structure, or its first."""
        self._tags = ImageFileDirectory_v2()
        if file is None:
            return
        with suppress(Exception):  # Pillow raises many kinds for damaged tables
            file.seek(0)
            header = file.read(16)
            if header[2:4] not in (b"+\0", b"\0+"):
                # Olympus and Panasonic RAW files differ from TIFF only in these two bytes.
                header = header[:2] + (b"*\0" if header[:2] == b"II" else b"\0*") + header[4:8]
            self._tags = ImageFileDirectory_v2(header)
            file.seek(offset if isinstance(offset, int) else self._tags.next)
            self._tags.load(file)

    def get(self, tag: int) -> Any:
        with suppress(Exception):
            return self._tags[tag]
        return None

    def raw(self, tag: int) -> bytes:
        """The tag's bytes, whichever type its writer declared them as."""
        return self._tags._tagdata.get(tag, b"")

    def text(self, tag: int) -> str | None:
        return values.text(self.raw(tag))


@dataclass(frozen=True, slots=True)
class Exif:
    main: Directory = field(default_factory=Directory)
    details: Directory = field(default_factory=Directory)
    gps: Directory = field(default_factory=Directory)
    interop: Directory = field(default_factory=Directory)

    @property
    def orientation(self) -> int | None:
        written = self.main.get(Base.Orientation)
        return written if isinstance(written, int) and 1 <= written <= 8 else None

    @property
    def is_adobe_rgb(self) -> bool:
        """Cameras set to Adobe RGB say so here, and embed no profile."""
        return self.interop.text(Interop.InteropIndex) == "R03"


def from_block(data: bytes) -> Exif:
    return from_file(BytesIO(data.removeprefix(b"Exif\0\0").removeprefix(b"Exif\0\0")))


def from_file(file: IO[bytes]) -> Exif:
    def below(parent: Directory, tag: int) -> Directory:
        offset = parent.get(tag)
        return Directory(file, offset) if offset else Directory()

    main = Directory(file)
    details = below(main, IFD.Exif)
    return Exif(main, details, below(main, IFD.GPSInfo), below(details, IFD.Interop))


def read(exif: Exif) -> Metadata:
    main = exif.main

    # Some RAW files keep in the main table what belongs in the details.
    def value(tag: int) -> object:
        found = exif.details.get(tag)
        return main.get(tag) if found is None else found

    def text(tag: int) -> str | None:
        return exif.details.text(tag) or main.text(tag)

    taken, utc_offset = (
        dates.parse(text(Base.DateTimeOriginal), text(Base.OffsetTimeOriginal))
        or dates.parse(text(Base.DateTimeDigitized), text(Base.OffsetTimeDigitized))
        or (None, None)
    )
    lat, lon = values.position(
        _degrees(exif.gps, GPS.GPSLatitude, GPS.GPSLatitudeRef),
        _degrees(exif.gps, GPS.GPSLongitude, GPS.GPSLongitudeRef),
    ) or (None, None)
    return Metadata(
        taken=taken,
        utc_offset=utc_offset,
        lat=lat,
        lon=lon,
        camera=values.camera(main.text(Base.Make), main.text(Base.Model)),
        lens=(text(Base.LensModel) or "").strip("-") or None,  # Sony's "----" is no lens
        exposure_time=values.positive(value(Base.ExposureTime)),
        aperture=values.positive(value(Base.FNumber)),
        iso=values.iso(value(Base.ISOSpeedRatings) or main.get(_PANASONIC_ISO)),
        focal_length=values.positive(value(Base.FocalLength)),
        exposure_bias=values.number(value(Base.ExposureBiasValue)),
        rating=values.rating(main.get(Base.Rating)),
        caption=values.caption(main.raw(Base.ImageDescription))
        or values.caption(_windows_text(main, Base.XPTitle)),
        keywords=values.keywords(_windows_text(main, Base.XPKeywords).split(";")),
    )


def _degrees(gps: Directory, tag: int, hemisphere: int) -> float | None:
    parts = gps.get(tag)
    return values.degrees(parts if isinstance(parts, tuple) else [parts], gps.text(hemisphere))


def _windows_text(directory: Directory, tag: int) -> str:
    return directory.raw(tag).decode("utf-16-le", "ignore")
