"""One text file with the terms of everything in the app that others made."""

import re
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

from product import DISTRIBUTION, HERE, NOTICES, ROOT, output_of

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)
_TEXT_SUFFIXES = re.compile(r"(?!\.(py[ci]?|json|so|pyd|dll|dylib|h)$)")


def write(site_packages: Path) -> None:
    texts = HERE / "licences"
    NOTICES.write_bytes((texts / "README").read_bytes())
    for path in sorted(texts.glob("*.txt")):
        _append(path.stem, path)
    _append("Apache-2.0", ROOT / "LICENSE")
    python = Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib"))
    _append(f"Python {sys.version.split()[0]}", python / "LICENSE.txt")
    for package in sorted(distributions(path=[str(site_packages)]), key=lambda d: d.name.lower()):
        if package.name != DISTRIBUTION:
            _append(f"{package.name} {package.version}", *_summary(package), *_licences(package))


def add_debian_library(library: Path) -> None:
    """For a library that the app takes from the system it is built on."""
    package = output_of("dpkg-query", "--search", f"*/{library.resolve().name}").split(":")[0]
    _append(library.name, Path("/usr/share/doc", package, "copyright"))


def _summary(package: Distribution) -> Iterator[str]:
    for field in ("License-Expression", "License", "Author", "Author-email"):
        for value in package.metadata.get_all(field, []):
            yield f"{field}: {value.partition(chr(10))[0]}"
    yield f"Source: https://pypi.org/project/{package.name}/{package.version}/\n"


def _licences(package: Distribution) -> Iterator[Path]:
    seen = set()
    for file in package.files or []:
        named = _LICENCE_FILE.search(file.name) or "licenses" in file.parts[1:2]
        if named and _TEXT_SUFFIXES.match(file.suffix) and file.read_binary() not in seen:
            seen.add(file.read_binary())
            yield Path(file.locate())


def _append(title: str, *parts: str | Path) -> None:
    texts = [p if isinstance(p, str) else p.read_text("utf-8", "replace") for p in parts]
    with NOTICES.open("a", encoding="utf-8") as file:
        print("\n", "=" * 79, title, "=" * 79, *texts, sep="\n", file=file)
