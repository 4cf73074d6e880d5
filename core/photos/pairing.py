"""Grouping the files of one folder into photos, by their names alone."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from core.photos import kinds, takeout
from core.photos.kinds import is_raw
from core.photos.limits import MAX_SIDECAR_BYTES, MB
from core.photos.records import Listing, PhotoFiles, Skipped, SourceFile

# A Live Photo's three seconds never come near this; a film that shares a photo's name does.
_LARGEST_LIVE_VIDEO = 50 * MB
# Endings that differ between the files of one shot: Pixel phones' RAW pairs and motion photos,
# and the video of a Live Photo as iCloud downloaders name it.
_SHOT_ENDING = re.compile(r"((\.raw-\d\d)?(\.mp)?(\.cover|\.original)?|_hevc)$")
_SHOT_ENDINGS = (".mp", ".cover", ".original", "_hevc")
_APPLE_ORIGINAL_EDITS = re.compile(r"^img_o(?=\d)")
_DARKTABLE_VERSION = re.compile(r"_\d\d(?=\.\w+$)")
_ARCHIVE_VERSION = re.compile(r"(\.keepsake|\.v\d+)+$")
_CAMERA_PICTURE = kinds.JPEG | kinds.HEIF
_PLAIN_ENDINGS = (".jpg", ".JPG", ".jpeg", ".heic", ".HEIC", ".png", ".PNG")


class _Named(NamedTuple):
    stem: str  # in lower case and one Unicode form, as is the extension
    extension: str
    file: SourceFile


@dataclass(slots=True)
class _Photo:
    primary: _Named
    companions: list[SourceFile] = field(default_factory=list)
    borrowed: list[SourceFile] = field(default_factory=list)


def pair(listing: Listing) -> tuple[list[PhotoFiles], list[Skipped]]:
    """Each listed file is a primary, the companion of exactly one photo, or skipped.

    Photos come in name order. Of a photo's sidecars, the one named most closely after its primary
    comes first.
    """
    if all(file.path.endswith(_PLAIN_ENDINGS) for file in listing.files):
        # Most folders hold nothing to pair, and a rescan goes through every one.
        return [PhotoFiles(file) for file in listing.files], list(listing.skipped)
    folder = _Folder(listing)
    photos = [
        PhotoFiles(photo.primary.file, tuple(photo.companions), tuple(photo.borrowed))
        for photo in folder.photos
    ]
    return sorted(photos), sorted(folder.skipped)


def raw_stand_in(photo: PhotoFiles) -> PhotoFiles | None:
    """The photo as its first RAW companion shows it, for when its primary is damaged."""
    raw = next((file for file in photo.companions if is_raw(file.path)), None)
    others = tuple(file for file in photo.companions if file != raw)
    return PhotoFiles(raw, others, photo.borrowed) if raw else None


class _Folder:
    def __init__(self, listing: Listing) -> None:
        self.photos: list[_Photo] = []
        self.skipped = list(listing.skipped)
        self._members: list[tuple[_Named, _Photo]] = []  # pictures, RAW files and live videos
        self._by_shot: dict[str, _Photo] = {}

        by_extension: dict[str, list[_Named]] = defaultdict(list)
        for file in listing.files:
            named = _named(file, listing.folder)
            by_extension[named.extension].append(named)
        # A shot belongs to its first file in this order.
        for group in (kinds.JPEG, kinds.HEIF, kinds.RAW, kinds.PICTURE):
            for extension in sorted(group.intersection(by_extension)):
                for named in by_extension.pop(extension):
                    self._add_picture(named)
        takeout_files = by_extension.pop("json", [])
        sidecars: list[_Named] = []
        for extension, files in by_extension.items():
            if extension in kinds.SIDECAR:
                sidecars += files
            else:
                for named in files:
                    self._add_other(named)
        if sidecars:
            self._add_sidecars(sidecars)
        if takeout_files:
            self._add_takeout(takeout_files)

    def _add_picture(self, named: _Named) -> None:
        shot = _shot(named.stem)
        photo = self._by_shot.get(shot)
        if photo and named.extension in kinds.RAW:
            photo.companions.append(named.file)
        else:
            photo = _Photo(named)
            self.photos.append(photo)
            if named.file.size:  # an empty JPEG must not hide its RAW
                self._by_shot.setdefault(shot, photo)
        self._members.append((named, photo))

    def _add_other(self, named: _Named) -> None:
        photo = self._by_shot.get(_shot(named.stem))
        if (
            photo
            and named.extension in kinds.LIVE_VIDEO
            and named.file.size <= _LARGEST_LIVE_VIDEO
            and photo.primary.extension in _CAMERA_PICTURE
        ):
            photo.companions.append(named.file)
            self._members.append((named, photo))
        elif named.extension in kinds.VIDEO:
            self._skip(named, "A video; Keepsake shows photos only")
        elif named.extension in kinds.UNSUPPORTED_PICTURE:
            self._skip(named, f"Keepsake cannot read {named.extension.upper()} pictures")
        else:
            self._skip(named, "Not a photo")

    def _add_sidecars(self, sidecars: list[_Named]) -> None:
        # By the sidecar's stem: how closely that names the photo, and the photo.
        owners: dict[str, tuple[int, _Photo]] = {}
        exact: dict[str, _Photo] = {}  # for names that differ only by case
        for named, photo in self._members:
            closeness = 0 if named is photo.primary else 2
            owners.setdefault(f"{named.stem}.{named.extension}", (closeness, photo))
            owners.setdefault(named.stem, (1, photo))
            exact[named.file.path] = photo
        found = []
        for sidecar in sidecars:
            stem = sidecar.stem
            if stem in owners:
                closeness, photo = owners[stem]
                photo = exact.get(sidecar.file.path.rpartition(".")[0], photo)
                found.append((closeness, sidecar, photo))
            elif owner := owners.get(_ARCHIVE_VERSION.sub("", stem)):
                found.append((-1, sidecar, owner[1]))  # written later than the original's own
            elif owner := owners.get(
                _DARKTABLE_VERSION.sub("", _APPLE_ORIGINAL_EDITS.sub("img_", stem))
            ):
                found.append((3, sidecar, owner[1]))
            else:
                self._skip(sidecar, _unclaimed_reason(sidecar))
        for _, sidecar, photo in sorted(found, key=lambda match: match[0]):
            self._attach(sidecar, photo)

    def _add_takeout(self, files: list[_Named]) -> None:
        by_key: dict[takeout.Key, list[_Named]] = defaultdict(list)
        for file in files:
            by_key[takeout.sidecar_key(file.stem)].append(file)
        claimed: set[_Named] = set()
        # Originals come before edited copies, which use their original's sidecar.
        members = sorted(self._members, key=lambda m: takeout.unedited(m[0].stem) != m[0].stem)
        for named, photo in members:
            keys = (
                key
                for stem in (named.stem, takeout.unedited(named.stem))
                for key in takeout.photo_keys(stem, named.extension)
            )
            for sidecar in next((by_key[key] for key in keys if key in by_key), []):
                if sidecar not in claimed:
                    claimed.add(sidecar)
                    self._attach(sidecar, photo)
                elif named is photo.primary and takeout.unedited(named.stem) != named.stem:
                    photo.borrowed.append(sidecar.file)
        for file in files:
            if file not in claimed:
                self._skip(file, "Not a photo")

    def _attach(self, sidecar: _Named, photo: _Photo) -> None:
        if sidecar.extension in ("xmp", "json") and sidecar.file.size > MAX_SIDECAR_BYTES:
            self._skip(sidecar, f"The sidecar is over the limit of {MAX_SIDECAR_BYTES // MB} MB")
        else:
            photo.companions.append(sidecar.file)

    def _skip(self, named: _Named, reason: str) -> None:
        self.skipped.append(Skipped(named.file.path, reason))


def _named(file: SourceFile, folder: str) -> _Named:
    name = file.path.removeprefix(folder).lstrip("/\\").lower()
    if not name.isascii():
        name = unicodedata.normalize("NFC", name)
    stem, dot, extension = name.rpartition(".")
    return _Named(stem, extension, file) if dot else _Named(name, "", file)


def _shot(stem: str) -> str:
    return _SHOT_ENDING.sub("", stem) if stem.endswith(_SHOT_ENDINGS) else stem


def _unclaimed_reason(sidecar: _Named) -> str:
    return "Not a photo" if sidecar.extension == "wav" else "A sidecar without a photo"
