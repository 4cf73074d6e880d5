"""Turning paths, text and ids into what SQLite can hold and compare."""

import json
import os
from collections.abc import Iterable

# True for a file or folder itself and for everything below it. Bind `subtree(root)`.
IN_SUBTREE = "(path = ?1 OR (path >= ?2 AND path < ?3))"
# Bind `id_list(ids)`: one parameter for any number of ids.
IN_IDS = "photo_id IN (SELECT value FROM json_each(?))"


def subtree(root: str) -> tuple[bytes, bytes, bytes]:
    stem = root.rstrip(os.sep)
    return os.fsencode(root), os.fsencode(stem + os.sep), os.fsencode(stem + chr(ord(os.sep) + 1))


def is_within(path: str, root: str) -> bool:
    return path == root or path.startswith(root.rstrip(os.sep) + os.sep)


def outermost(roots: Iterable[str]) -> list[str]:
    """Without those that repeat another or lie inside one."""
    kept: list[str] = []
    for root in sorted(roots, key=lambda path: path.rstrip(os.sep).split(os.sep)):
        if not (kept and is_within(root, kept[-1])):
            kept.append(root)
    return kept


def id_list(ids: Iterable[int]) -> str:
    return json.dumps([int(photo_id) for photo_id in ids])


def storable(text: str) -> str:
    """Replace what UTF-8 cannot hold, such as the stray bytes of a file name."""
    return text.encode(errors="replace").decode()
