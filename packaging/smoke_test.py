"""Run the main job with an installed `keepsake`, on JPEG, HEIC and RAW files made here."""
# mypy: allow-untyped-calls

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pillow_heif
import psutil
from PIL.ExifTags import GPS
from product import VERSION

from tests import photo_files, pictures

HEIC, RAW = "cat.heic", "coffee.dng"
_PATIENCE_SECONDS = 120
_LISBON = {
    GPS.GPSLatitudeRef: "N",
    GPS.GPSLatitude: (38, 43, 0),
    GPS.GPSLongitudeRef: "W",
    GPS.GPSLongitude: (9, 8, 0),
}


def make_album(folder: Path) -> Path:
    """Ten photos: a cat as HEIC, coffee as RAW, a rocket in Lisbon, and an astronaut's face."""
    pictures.real_album(folder)
    (folder / "cat.jpg").unlink()
    pillow_heif.from_pillow(pictures.real("cat")).save(folder / HEIC)
    (folder / "coffee.jpg").unlink()
    (folder / RAW).write_bytes(photo_files.dng(pictures.real("coffee")))
    pictures.real("rocket").save(folder / "rocket.jpg", exif=photo_files.exif_block(gps=_LISBON))
    return folder


def check(claim: str, holds: object) -> None:
    if not holds:
        sys.exit(f"FAILED: {claim}")
    print(f"ok: {claim}", flush=True)


def wait_until(claim: str, holds: Callable[[], object], interval: float = 1) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (result := holds()) and time.monotonic() < deadline:
        time.sleep(interval)
    check(claim, result)


class Keepsake:
    """The command, run in `folder`."""

    def __init__(self, command: Sequence[str | Path], folder: Path) -> None:
        self._command = command
        self._folder = folder

    def run(self, *arguments: str | Path) -> str:
        done = subprocess.run([*self._command, *arguments], cwd=self._folder, capture_output=True)
        errors = done.stderr.decode(errors="replace")
        if done.returncode or "Traceback" in errors:
            sys.exit(f"FAILED: keepsake {arguments[0]} ended with {done.returncode}\n{errors}")
        return done.stdout.decode(errors="replace")

    def json(self, *arguments: str | Path) -> Any:
        return json.loads(self.run(*arguments, "--json"))

    def names(self, *arguments: str | Path) -> list[str]:
        return [Path(row["path"]).name for row in self.json(*arguments)]


def main_job(keepsake: Keepsake, album: Path, archive: Path) -> None:
    check(f"the version is {VERSION}", VERSION in keepsake.run("--version"))
    suggested = keepsake.json("suggest", album, "--keep", "3")
    check("all ten photos are read", len(suggested) == 10)
    check("three are suggested", sum(row["keep"] for row in suggested) == 3)
    keepsake.run("confirm", album, "--only", album / HEIC, album / RAW, album / "rocket.jpg")
    check("search finds the HEIC", keepsake.names("search", "a kitten", "--limit", "1") == [HEIC])
    check("places have names", keepsake.names("search", "--place", "Lisbon") == ["rocket.jpg"])
    check("three are exported", keepsake.json("export", album, "--to", archive)["copied"] == 3)
    check("the archive has its gallery", any(archive.rglob("*.html")))
    check("the archive verifies", keepsake.json("verify", archive)["ok"])


def what_freezing_can_break(keepsake: Keepsake, album: Path) -> None:
    files = [Path(each) for each in keepsake.json("models")["files"]]
    check("the models are the app's own", all(f.parts[-3] == "resources" for f in files))
    faces = {Path(row["path"]).name: row["faces"] for row in keepsake.json("list")}
    check("a face is found", faces["astronaut.jpg"] == 1)
    check("interests are fitted", keepsake.json("interests"))
    labels = album / "labels.csv"
    rows = (
        f"someone,{number // 3},{photo},{int(number % 3 == 0)}"
        for number, photo in enumerate(sorted(faces)[:9])
    )
    labels.write_text("\n".join(["user,collection,photo,selected", *rows]))
    methods = {row["method"] for row in keepsake.json("evaluate", labels)}
    check("scikit-learn's SVM runs", "svm-standalone" in methods)


def window_scans(window: Sequence[str | Path], keepsake: Keepsake, folder: Path) -> None:
    photo = pictures.save(pictures.blotches(1), folder / "Later" / "new.jpg")
    process = psutil.Popen([*window, photo.parent], cwd=folder)
    try:
        wait_until("the window scans a folder", lambda: photo.name in keepsake.names("list"))
        check("the window stays open", process.poll() is None)
    finally:
        if process.poll() is None:
            family = [process, *process.children(recursive=True)]
            process.terminate()
            for survivor in psutil.wait_procs(family, timeout=20)[1]:
                survivor.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=os.path.abspath)
    parser.add_argument("--window", type=os.path.abspath, help="also open this program's window")
    parser.add_argument("--frozen", action="store_true", help="also check what the app holds")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        if arguments.frozen:  # models already on this computer would hide missing ones
            os.environ.update(XDG_CACHE_HOME=str(folder / "cache"), KEEPSAKE_MODELS="")
        library = ["--library", str(folder / "library")]
        keepsake = Keepsake([arguments.command, *library], folder)
        album = make_album(folder / "Été à Lisboa")
        main_job(keepsake, album, folder / "Archive")
        if arguments.frozen:
            what_freezing_can_break(keepsake, album)
        if arguments.window:
            window_scans([arguments.window, *library], keepsake, folder)
        logs = [log.read_text("utf-8") for log in folder.glob("library/*.log")]
        check("no error is logged" + "".join(logs), not any("Traceback" in log for log in logs))


if __name__ == "__main__":
    main()
