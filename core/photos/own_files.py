"""Keepsake's own bookkeeping, for when an archive or a library is among the scanned folders."""

import os
import re

EXPORT_MARKER = ".keepsake-export"

# By the names that show what a folder is: the entries in it that need no mention.
_OWN_ENTRIES = {
    frozenset({EXPORT_MARKER, "keepsake-records"}): re.compile(
        r"bag(it|-info)\.txt|(tag)?manifest-sha256\.txt|README\.txt|EXPORT-UNFINISHED\.txt"
        r"|catalogue\.csv|index\.html|gallery|keepsake-records|set-aside"
    ),
    frozenset({"library.sqlite", "index.sqlite"}): re.compile(
        r"(library|index)\.(damaged-[\d-]+\.)?sqlite(-wal|-shm|\.needs-repair)?"
        r"|library\.lock|keepsake\.log(\.1)?|backups|cache"
    ),
}


def without_own_files(entries: list[os.DirEntry[str]]) -> list[os.DirEntry[str]]:
    names = {entry.name for entry in entries}
    for signs, own in _OWN_ENTRIES.items():
        if signs <= names:
            entries = [entry for entry in entries if not own.fullmatch(entry.name)]
    return entries
