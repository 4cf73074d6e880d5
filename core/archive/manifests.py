"""The BagIt files (RFC 8493)."""

import hashlib
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from core.archive import layout
from core.archive.files import is_litter, tree
from core.archive.ledger import Ledger
from core.archive.names import fold

DECLARATION = b"BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n"
_LINE = re.compile(r"([0-9a-fA-F]+)[ \t]+\*?(.+)")
_ESCAPE = re.compile(r"%(0[aAdD]|25)")


def payload_manifest(ledger: Ledger) -> bytes:
    return _manifest({item.path: item.sha256 for item in ledger.payload()})


def bag_info(ledger: Ledger) -> bytes:
    payload = ledger.payload()
    return (
        "Bag-Software-Agent: Keepsake\n"
        f"Bagging-Date: {ledger.updated}\n"
        f"External-Description: Photographs. {layout.README} explains this archive.\n"
        f"Keepsake-Archive-Version: {layout.FORMAT_VERSION}\n"
        f"Payload-Oxum: {sum(item.size for item in payload)}.{len(payload)}\n"
    ).encode()


def tag_manifest(ledger: Ledger, stored: bytes) -> bytes:
    """`stored` is the ledger as its files hold it."""
    return _manifest(_tag_checksums(ledger, stored))


def all_checksums(ledger: Ledger, stored: bytes) -> dict[str, str]:
    """Of every file in a finished archive, so that a damaged manifest blames no other file."""
    return {
        **{item.path: item.sha256 for item in ledger.payload()},
        **_tag_checksums(ledger, stored),
        layout.TAG_MANIFEST: sha256(tag_manifest(ledger, stored)),
    }


def parse(content: bytes) -> Iterator[tuple[str, str] | None]:
    """The path and checksum on each line of anyone's manifest; None for a line that has none."""
    for line in filter(bytes.strip, content.splitlines()):
        if match := _LINE.fullmatch(line.decode("utf-8-sig", errors="replace")):
            yield _ESCAPE.sub(lambda code: chr(int(code[1], 16)), match[2]), match[1].lower()
        else:
            yield None


def unlisted(root: Path, listed: Collection[str]) -> list[str]:
    """Files among the photos that are not in `listed`, leaving out what file managers drop."""
    known = set(map(fold, listed))
    return [
        path
        for path, is_folder in tree(root, layout.PAYLOAD)
        if not is_folder and fold(path) not in known and not any(map(is_litter, path.split("/")))
    ]


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _tag_checksums(ledger: Ledger, stored: bytes) -> dict[str, str]:
    pictures = (item for item in ledger.items() if item.path.startswith(f"{layout.GALLERY}/"))
    return {
        **{item.path: item.sha256 for item in pictures},
        **ledger.documents,
        **dict.fromkeys(layout.LEDGERS, sha256(stored)),
    }


def _manifest(checksums: Mapping[str, str]) -> bytes:
    # Two spaces suit sha256sum too. No name that Keepsake lists needs escaping.
    return "".join(f"{checksums[path]}  {path}\n" for path in sorted(checksums)).encode()
