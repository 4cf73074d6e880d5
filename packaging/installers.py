"""Wrapping the frozen app in what people download."""

import os
import platform
import shutil
import sys
from pathlib import Path

from icons import SVG
from product import APP, BUILD, DIST, HERE, ICONS, MAC_APP, NOTICES, ROOT, VERSION, output_of

_OPEN_WITH = "zz-keepsake-folders.desktop"


def make(fast: bool) -> list[Path]:
    if sys.platform == "win32":
        return [_inno_setup(fast)]
    if sys.platform == "darwin":
        return [_disk_image()]
    return [_deb(fast), _portable_archive(fast)]


def size_of(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir())


def _deb(fast: bool) -> Path:
    tree = BUILD / "debian" / "keepsake"
    shutil.copytree(APP, tree / "opt/keepsake", symlinks=True, copy_function=os.link)
    for source, place in (
        (HERE / "linux/keepsake.desktop", "applications/keepsake.desktop"),
        (HERE / "linux" / _OPEN_WITH, f"applications/{_OPEN_WITH}"),
        (SVG, "icons/hicolor/scalable/apps/keepsake.svg"),
        (NOTICES, "doc/keepsake/copyright"),
    ):
        (tree / "usr/share" / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, tree / "usr/share" / place)
    (tree / "usr/bin").mkdir()
    (tree / "usr/bin/keepsake").symlink_to("/opt/keepsake/keepsake")

    architecture = output_of("dpkg", "--print-architecture").strip()
    size = size_of(tree) // 1024
    (tree / "DEBIAN").mkdir()
    template = (HERE / "linux/control").read_text()
    depends = _system_dependencies(tree / "opt/keepsake")
    (tree / "DEBIAN/control").write_text(
        template.format(version=VERSION, architecture=architecture, size=size, depends=depends)
    )
    output_of("chmod", "-R", "u=rwX,go=rX", tree)  # whatever the builder's umask
    package = DIST / f"keepsake_{VERSION}_{architecture}.deb"
    compression = ["-Zzstd", "-z1"] if fast else ["-Zxz"]
    output_of("dpkg-deb", "--root-owner-group", *compression, "--build", tree, package)
    return package


def _system_dependencies(app: Path) -> str:
    """The packages, with versions, of every library that the app links to and does not hold."""
    (BUILD / "debian/control").touch()  # dpkg-shlibdeps insists on one
    binaries = [app / "keepsake", *(p for p in app.rglob("*.so*") if not p.is_symlink())]
    options = ["-O", "--warnings=0", "--ignore-missing-info", f"-l{app / '_internal'}"]
    found = output_of("dpkg-shlibdeps", *options, *binaries, cwd=BUILD)
    return found.strip().removeprefix("shlibs:Depends=")


def _portable_archive(fast: bool) -> Path:
    archive = DIST / f"keepsake-{VERSION}-linux-{platform.machine()}.tar.xz"
    options = [f"--use-compress-program=xz -T0 -{0 if fast else 6}", "--owner=0", "--group=0"]
    output_of("tar", "--create", "--file", archive, *options, APP.name, cwd=APP.parent)
    return archive


def _inno_setup(fast: bool) -> Path:
    installer = DIST / f"Keepsake-{VERSION}-windows-x64.exe"
    usual = Path(os.environ["PROGRAMFILES(X86)"], "Inno Setup 6", "ISCC.exe")
    values = {
        "Version": VERSION,
        "App": APP,
        "Icon": ICONS / "keepsake.ico",
        "Licence": ROOT / "LICENSE",
        "Level": "fast" if fast else "max",
    }
    output_of(
        shutil.which("ISCC") or usual,
        *(f"/D{name}={value}" for name, value in values.items()),
        *("/Q", f"/O{DIST}", f"/F{installer.stem}", HERE / "windows/keepsake.iss"),
    )
    return installer


def _disk_image() -> Path:
    image = DIST / f"Keepsake-{VERSION}-macos-{platform.machine()}.dmg"
    volume = BUILD / "volume"
    output_of("ditto", MAC_APP, volume / MAC_APP.name)
    shutil.copy(NOTICES, volume)
    (volume / "Applications").symlink_to("/Applications")
    options = ["-volname", "Keepsake", "-fs", "HFS+", "-format", "ULFO", "-ov"]
    output_of("hdiutil", "create", *options, "-srcfolder", volume, image)
    return image
