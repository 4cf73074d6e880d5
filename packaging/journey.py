"""Install the .deb and use its window as a new user would. Needs root, Xvfb, xdotool and openbox.

It adds a user and the package to this computer, and removes both afterwards.
"""

import argparse
import configparser
import os
import shlex
import shutil
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from product import DIST, ROOT, output_of
from smoke_test import HEIC, RAW, Keepsake, check, make_album, wait_until
from virtual_desktop import Desktop, running

USER = "keepsake-journey"
MAIN_WINDOW = "Keepsake$"
_VERIFY_FROM_MENU_END = 4
_MENU = Path("/usr/share/applications")
_APT = ("env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "--yes", "--no-install-recommends")


@contextmanager
def installed(package: Path) -> Iterator[None]:
    check("Keepsake is not installed already", not Path("/opt/keepsake").exists())
    output_of(*_APT, "install", package.resolve())
    try:
        yield
    finally:
        output_of(*_APT, "purge", "keepsake")


@contextmanager
def new_user(home: Path, display: str) -> Iterator[list[str]]:
    """Yields the start of a command line that runs with no network, checkout or Python."""
    output_of("useradd", "--no-create-home", "--user-group", "--home-dir", home, USER)
    try:
        home.mkdir()
        shutil.chown(home, USER, USER)
        hidden = (sysconfig.get_path("stdlib"), sysconfig.get_path("platlib"), str(ROOT))
        hide = "".join(f"mount -t tmpfs none {shlex.quote(path)} && " for path in hidden)
        yield [
            *("unshare", "--mount", "--net", "sh", "-c", f'cd / && {hide} exec "$@"', "sh"),
            *("setpriv", "--reuid", USER, "--regid", USER, "--clear-groups"),
            *("env", "-i", f"HOME={home}", f"DISPLAY={display}", "LANG=C.UTF-8"),
            f"PATH={home.parent}/bin:/usr/bin:/bin",
        ]
    finally:
        output_of("userdel", "--force", USER)


def menu_command() -> list[str]:
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(_MENU / "keepsake.desktop")
    return entry["Desktop Entry"]["Exec"].removesuffix("%F").split()


def stand_in_file_manager(home: Path) -> Path:
    """Returns the file in which it notes the environment that it was started with."""
    program = home.parent / "bin" / "xdg-open"
    program.parent.mkdir()
    program.write_text('#!/bin/sh\nenv > "$HOME/.noting" && mv "$HOME/.noting" "$HOME/opened"\n')
    program.chmod(0o755)
    return home / "opened"


class Journey:
    """Acts only through the window, and watches the results through the command."""

    def __init__(self, desktop: Desktop, keepsake: Keepsake, album: Path, home: Path) -> None:
        self._desktop = desktop
        self._keepsake = keepsake
        self._album = album
        self._home = home

    def drop(self) -> None:
        launched = time.monotonic()
        wait_until("the window opens", lambda: self._desktop.window(MAIN_WINDOW), interval=0.1)
        print(f"    after {time.monotonic() - launched:.1f} s")
        self._desktop.drop(self._album, MAIN_WINDOW)
        wait_until("the dropped photos are read", lambda: len(self._keepsake.names("list")) == 10)
        self._desktop.focus(f"{self._album.name}.*{MAIN_WINDOW}")

    def revise(self) -> None:
        self._desktop.press("Home", "p")
        wait_until("P keeps a photo", lambda: len(self._decided("keep")) == 1)
        self._desktop.press("ctrl+a", "x")
        wait_until("X rejects them all", lambda: len(self._decided("reject")) == 10)

    def search(self) -> None:
        for words in ("a kitten", "a cup of espresso"):
            self._desktop.press("ctrl+f")
            self._pause()
            self._desktop.press("ctrl+a")
            self._desktop.type(words)
            self._pause(20)  # the text model loads, and interests are fitted
            self._desktop.press("Return", "Home", "p")
        wait_until("the HEIC and the RAW come first", lambda: self._decided("keep") == {HEIC, RAW})

    def show_in_folder(self) -> None:
        opened = stand_in_file_manager(self._home)
        self._desktop.press("ctrl+r")
        wait_until("the file manager opens", opened.exists)
        paths = [line for line in opened.read_text().splitlines() if not line.startswith("_PYI")]
        check("it is not given the app's libraries", "/opt/keepsake" not in "".join(paths))

    def export(self) -> None:
        self._desktop.press("ctrl+1", "ctrl+shift+d")
        self._pause()
        self._desktop.press("ctrl+e")
        self._desktop.focus("^Export")
        self._pause()
        self._desktop.press("Return")
        wait_until("an archive is made", lambda: any(self._home.rglob("bagit.txt")))
        check("it holds the HEIC and the RAW", all(map(self._is_archived, (HEIC, RAW))))

    def verify(self) -> None:
        self._desktop.press("Escape")
        next(self._home.rglob(RAW)).write_bytes(b"damaged")
        self._desktop.focus(MAIN_WINDOW)
        self._desktop.press("alt+f", *["Up"] * _VERIFY_FROM_MENU_END, "Return")
        self._desktop.focus("^Verify")
        for _button in ("Verify", "Repair"):
            self._pause()
            self._desktop.press("Return")
        wait_until("a damaged copy is found and repaired", lambda: self._is_archived(RAW))
        self._pause()
        check("the archive verifies", self._keepsake.json("verify", self._archive())["ok"])

    def quit(self) -> None:
        self._desktop.press("Escape")
        self._desktop.focus(MAIN_WINDOW)
        self._desktop.press("ctrl+q")
        wait_until("the window closes", lambda: not self._desktop.window(MAIN_WINDOW))

    def take(self, pictures: Path) -> None:
        steps = (self.drop, self.revise, self.search, self.show_in_folder, self.export, self.verify)
        for number, step in enumerate((*steps, self.quit), start=1):
            try:
                step()
                self._pause()
            finally:
                self._desktop.photograph(pictures / f"{number}-{step.__name__}.png")

    def _decided(self, decision: str) -> set[str]:
        rows = self._keepsake.json("list")
        return {Path(row["path"]).name for row in rows if row["decision"] == decision}

    def _archive(self) -> Path:
        return next(self._home.rglob("bagit.txt")).parent

    def _is_archived(self, name: str) -> bool:
        copies = [path.read_bytes() for path in (self._archive() / "data").rglob(name)]
        return copies == [(self._album / name).read_bytes()]

    @staticmethod
    def _pause(seconds: float = 5) -> None:
        """For what shows only on the screen."""
        time.sleep(seconds)


def contents(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path)
    package = parser.parse_args().package
    os.umask(0o022)
    pictures = DIST / "journey"
    pictures.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(0o755)
        album, home = make_album(folder / "Summer trip"), folder / "home"
        desktop = stack.enter_context(Desktop.started())
        as_user = stack.enter_context(new_user(home, desktop.display))
        python = subprocess.run([*as_user, "test", "-e", os.__file__], check=False)
        check("the project's Python is out of reach", python.returncode == 1)
        with installed(package):
            with running(*as_user, *menu_command()) as window:
                Journey(desktop, Keepsake([*as_user, "keepsake"], folder), album, home).take(
                    pictures
                )
                check("Keepsake ends cleanly", window.wait(60) == 0)
            library = contents(home / ".local/share/Keepsake")
            logs = b"".join(text for path, text in library.items() if path.suffix == ".log")
            check(f"nothing is logged{logs.decode()}", not logs)
        left = [*Path("/opt").glob("keepsake"), *_MENU.glob("*keepsake*")]
        check("uninstalling removes the app", not left)
        check(
            "and leaves the library",
            library and library == contents(home / ".local/share/Keepsake"),
        )


if __name__ == "__main__":
    main()
