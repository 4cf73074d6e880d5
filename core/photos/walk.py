"""Listing the files under a folder, each one once, without opening any."""

import os
from collections.abc import Iterator
from operator import attrgetter

from core.photos.kinds import is_picture
from core.photos.own_files import EXPORT_MARKER, without_own_files
from core.photos.records import Listing, Skipped, SourceFile

ONLINE_ONLY = "Stored online only; download it to include it"

_MARKERS = {
    EXPORT_MARKER: "A folder exported by Keepsake; add it by itself to see its photos",
    "CACHEDIR.TAG": "A cache folder",
}
_JUNK_FOLDERS = frozenset({
    "#recycle", "#snapshot", "$recycle.bin", "@__thumb", "@eadir", "@recently-snapshot",
    "@recycle", "__macosx", "lost+found", "network trash folder", "recycled", "recycler",
    "system volume information",
})  # fmt: skip
_PREVIEW_STORES = (".lrdata", ".lrcat-data")
_APPLE_LIBRARIES = (".photoslibrary", ".photolibrary", ".aplibrary")
_JUNK_FILES = frozenset({"desktop.ini", "ehthumbs.db", "icon\r", "picasa.ini", "thumbs.db"})
_JUNK_PREFIXES = ("._", ".trashed-", ".pending-")
_PLACEHOLDER_ENDINGS = (".icloud", ".nextcloud", ".owncloud")
_WINDOWS_NOT_HERE = 0x1000 | 0x40000 | 0x400000  # offline, recall on open, recall on data access
_WINDOWS_JUNCTION = 0xA0000003
_MACOS_DATALESS = 0x40000000
_HAS_ATTRIBUTES = hasattr(os.stat_result, "st_file_attributes")
_HAS_FLAGS = hasattr(os.stat_result, "st_flags")


def walk(root: str) -> Iterator[Listing]:
    """One listing for each folder, depth first in name order. Every path starts with `root`.

    A link is followed unless the walk reaches its target anyway.
    """
    walker = _Walker(root, recursive=True)
    pending = [(root, walker.real_root)]
    while pending:
        listing, children = walker.visit(*pending.pop())
        yield listing
        pending.extend(reversed(children))


def list_folder(folder: str) -> Listing:
    """The files directly inside one folder."""
    walker = _Walker(folder, recursive=False)
    return walker.visit(folder, walker.real_root)[0]


def is_placeholder(status: os.stat_result) -> bool:
    """Whether the system marks the file as one that a cloud service fetches when it is opened."""
    return bool(
        getattr(status, "st_file_attributes", 0) & _WINDOWS_NOT_HERE
        or getattr(status, "st_flags", 0) & _MACOS_DATALESS
    )


class _Walker:
    def __init__(self, root: str, recursive: bool) -> None:
        self.real_root = os.path.realpath(root)
        self._root = root
        self._recursive = recursive
        self._real_folders = {self.real_root}
        self._link_targets: set[str] = set()
        self._hard_links: dict[tuple[int, int], str] = {}

    def visit(self, folder: str, real: str) -> tuple[Listing, list[tuple[str, str]]]:
        """The listing, and the path and real path of each folder to enter from it."""
        try:
            with os.scandir(folder) as scan:
                entries = sorted(scan, key=attrgetter("name"))
        except OSError as error:
            reason = f"The folder cannot be read: {error.strerror}"
            return Listing(folder, [], [Skipped(folder, reason)], complete=False), []
        listing = Listing(folder, [], [])
        if folder != self._root:
            for entry in entries:
                if entry.name in _MARKERS:
                    return Listing(folder, [], [Skipped(folder, _MARKERS[entry.name])]), []
        children = []
        for entry in without_own_files(entries):
            try:
                if not entry.is_dir():
                    self._add_file(entry, real, listing)
                elif self._recursive and (target := self._folder_to_enter(entry, real)):
                    children.append((entry.path, target))
            except OSError as error:
                reason = f"The file cannot be read: {error.strerror}"
                listing.skipped.append(Skipped(entry.path, reason))
        return listing, children

    def _add_file(self, entry: os.DirEntry[str], real_folder: str, listing: Listing) -> None:
        name = entry.name
        if name.endswith(_PLACEHOLDER_ENDINGS):
            listing.skipped.append(Skipped(entry.path, ONLINE_ONLY))
            return
        if name.lower() in _JUNK_FILES or (
            name[0] == "." and (name.startswith(_JUNK_PREFIXES) or not is_picture(name))
        ):
            return
        if not entry.is_file():
            reason = "A link to something missing" if entry.is_symlink() else "Not an ordinary file"
            listing.skipped.append(Skipped(entry.path, reason))
            return
        status = entry.stat()
        if (_HAS_ATTRIBUTES or _HAS_FLAGS) and is_placeholder(status):
            listing.skipped.append(Skipped(entry.path, ONLINE_ONLY))
        elif (status.st_nlink > 1 or self._link_targets or entry.is_symlink()) and (
            other := self._other_name(entry, real_folder)
        ):
            listing.skipped.append(Skipped(entry.path, f"The same file as {other}"))
        else:
            listing.files.append(SourceFile(entry.path, status.st_size, status.st_mtime_ns))

    def _other_name(self, entry: os.DirEntry[str], real_folder: str) -> str | None:
        """The name under which the walk lists this picture instead, if there is one."""
        if not is_picture(entry.name):
            return None  # a sidecar may serve two photos through links
        if entry.is_symlink():
            target = os.path.realpath(entry.path)
            home = os.path.dirname(target)
            listed = home in self._real_folders or (self._recursive and self._reaches(home))
            if target in self._link_targets or (listed and is_picture(target)):
                return target
            self._link_targets.add(target)
        elif (target := os.path.join(real_folder, entry.name)) in self._link_targets:
            return target
        status = entry.stat()
        if status.st_nlink > 1 and status.st_ino:
            first = self._hard_links.setdefault((status.st_dev, status.st_ino), entry.path)
            if first != entry.path:
                return first
        return None

    def _folder_to_enter(self, entry: os.DirEntry[str], real_parent: str) -> str | None:
        if _is_junk_folder(real_parent, entry.name):
            return None
        if entry.is_symlink() or (_HAS_ATTRIBUTES and _is_junction(entry)):
            real = os.path.realpath(entry.path)
            if self._reaches(real) or self.real_root.startswith(os.path.join(real, "")):
                return None
        else:
            real = os.path.join(real_parent, entry.name)
        if real in self._real_folders:
            return None
        self._real_folders.add(real)
        return real

    def _reaches(self, real: str) -> bool:
        """Whether the walk comes to this folder without following a link."""
        while real != self.real_root:
            parent, name = os.path.split(real)
            if not name or _is_junk_folder(parent, name):
                return False
            real = parent
        return True


def _is_junction(entry: os.DirEntry[str]) -> bool:
    return getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) == _WINDOWS_JUNCTION


def _is_junk_folder(parent: str, name: str) -> bool:
    name = name.lower()
    if parent.endswith(_APPLE_LIBRARIES):
        return name not in ("originals", "masters")  # the rest is previews and databases
    return name[0] == "." or name in _JUNK_FOLDERS or name.endswith(_PREVIEW_STORES)
