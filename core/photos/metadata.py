"""One set of facts from all that a photo and its sidecars say. docs/files.md gives the order."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import time, timedelta
from pathlib import Path
from typing import Any, TypeVar

from core.photos import dates, exif, iptc, takeout, xmp
from core.photos.kinds import extension
from core.photos.limits import MAX_SIDECAR_BYTES
from core.photos.records import Metadata, PhotoFiles, Skipped, SourceFile
from core.photos.tags import Tags, from_tiff

_log = logging.getLogger(__name__)
_Source = TypeVar("_Source")

_CAMERA_FIELDS = (
    "lat", "lon", "camera", "lens", "exposure_time", "aperture", "iso", "focal_length",
    "exposure_bias",
)  # fmt: skip
_OWNER_FIELDS = ("rating", "pick", "caption", "keywords")


def gather(files: PhotoFiles, embedded: Sequence[Tags]) -> tuple[Metadata, tuple[Skipped, ...]]:
    """The facts, and the sidecars that could not be read. Never fails."""
    path = files.primary.path
    unread: dict[str, Skipped] = {}

    def each(reader: Callable[[_Source], Metadata], sources: Iterable[_Source]) -> list[Metadata]:
        found = []
        for source in filter(None, sources):
            try:
                found.append(reader(source))
            except Exception as error:
                _log.info("Ignored some tags or a sidecar of %r: %r", path, error)
                if isinstance(source, SourceFile):
                    unread[source.path] = Skipped(source.path, _unread_reason(error))
        return found

    def companions(kind: str) -> list[SourceFile]:
        return [file for file in files.companions + files.borrowed if extension(file.path) == kind]

    sidecars = each(lambda file: xmp.read(_sidecar_bytes(file)), companions("xmp"))
    google = each(lambda file: takeout.read(_sidecar_bytes(file)), companions("json"))
    negatives = each(_dng_xmp, companions("dng"))
    in_exif = each(exif.read, (tags.exif for tags in embedded))
    in_xmp = each(xmp.read, (tags.xmp for tags in embedded))
    in_iptc = each(iptc.read, (tags.iptc for tags in embedded))

    # Cameras write EXIF, while the programs that people rate and tag with write XMP.
    by_camera = in_exif + in_xmp + in_iptc + [tags.maker for tags in embedded]
    by_owner = sidecars + google + negatives + in_xmp + in_iptc + in_exif
    own = _moments(by_camera) or _moments(
        each(lambda file: xmp.read_creation(_sidecar_bytes(file)), companions("xmp"))
    )
    moment = _capture_time(_moments(sidecars), _moments(google), own, path)
    taken, utc_offset = moment or (None, None)
    merged = Metadata(
        taken=taken,
        utc_offset=utc_offset,
        **_first_values(_CAMERA_FIELDS, sidecars + google + by_camera),
        **_first_values(_OWNER_FIELDS, by_owner),
    )
    if merged.rating == 1:
        # darktable gives each file of a RAW+JPEG pair one star, and people rate only one of them.
        judged = (found.rating for found in sidecars if found.rating not in (None, 0, 1))
        merged = replace(merged, rating=next(judged, 1))
    return merged, tuple(unread.values())


def _unread_reason(error: Exception) -> str:
    cause = error.strerror if isinstance(error, OSError) else "it is damaged"
    return f"The sidecar's tags were not read: {cause}"


def _sidecar_bytes(file: SourceFile) -> bytes:
    path = Path(file.path)
    if path.stat().st_size > MAX_SIDECAR_BYTES:
        raise ValueError("the sidecar is too large")
    return path.read_bytes()


def _dng_xmp(file: SourceFile) -> Metadata:
    """Lightroom writes into a DNG what it would put in any other RAW's sidecar."""
    with Path(file.path).open("rb") as opened:
        packet = from_tiff(opened).xmp
    found = xmp.read(packet) if packet else Metadata()
    return replace(found, rating=found.rating or None)  # the camera's 0 must not hide the JPEG's


def _first_values(names: Iterable[str], sources: list[Metadata]) -> dict[str, Any]:
    chosen: dict[str, Any] = {}
    for source in reversed(sources):
        chosen |= {
            name: value for name in names if (value := getattr(source, name)) not in (None, ())
        }
    return chosen


def _moments(sources: list[Metadata]) -> list[dates.Moment]:
    return [(source.taken, source.utc_offset) for source in sources if source.taken]


def _capture_time(
    sidecars: list[dates.Moment], google: list[dates.Moment], own: list[dates.Moment], path: str
) -> dates.Moment | None:
    if not own and (named := dates.from_name(Path(path).name)):
        own = [named]
    if google:
        own = [_local_time(google[0], own[0] if own else None), *own]
    moments = sidecars + own
    if not moments:
        return None
    taken = moments[0][0]
    if taken.time() == time.min:  # a bare date does not displace a time on that day
        taken = next((at for at, _ in moments if at.date() == taken.date() and at > taken), taken)
    return taken, next((east for at, east in moments if at == taken and east is not None), None)


def _local_time(google: dates.Moment, own: dates.Moment | None) -> dates.Moment:
    """Takeout gives UTC, so the wall clock has to come from the file."""
    if own is None:
        return google
    utc, (wall_clock, offset) = google[0], own
    if (derived := dates.offset_between(wall_clock, utc)) is not None:
        return wall_clock, derived if offset is None else offset
    return utc + timedelta(minutes=offset or 0), offset or 0
