"""The whole scan beside Immich's steps, which only embed. Takes a folder of JPEGs, optionally."""

import io
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyvips
from PIL import Image

from benchmarks import fp32
from benchmarks.camera_photos import camera_photos
from benchmarks.timing import seconds
from core.cores import usable_cores
from core.library import Library
from core.vision.image_encoder import pixel_values
from core.vision.models import Models
from core.vision.runtime import open_session

PHOTOS = 169
ROUNDS = 5
_PREVIEW_EDGE = 1440


def immich_steps(paths: list[Path]) -> Callable[[], None]:
    """A libvips preview, a full Pillow decode of it, and fp32 SigLIP 2; one job a core."""
    session = open_session(fp32.image_tower())
    pyvips.concurrency_set(1)
    pyvips.cache_set_max(0)

    def embed(path: Path) -> None:
        header = pyvips.Image.new_from_file(str(path))
        # Immich sizes the preview by its short edge.
        scale = _PREVIEW_EDGE / min(header.width, header.height)
        edge = round(scale * max(header.width, header.height))
        preview = pyvips.Image.thumbnail(str(path), edge, size="down").jpegsave_buffer(Q=80)
        picture = Image.open(io.BytesIO(preview)).convert("RGB")
        session.run(["embedding"], {"pixel_values": pixel_values(picture)})

    def run() -> None:
        with ThreadPoolExecutor(usable_cores()) as pool:
            list(pool.map(embed, paths))

    embed(paths[0])
    return run


def warm_scan(folder: Path, first: Path) -> float:
    """As in the window, and as in the baseline, the model is loaded before the clock starts."""
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch)) as library:
        Image.open(first).reduce(8).save(sample := Path(scratch, "sample.jpg"))
        library.scan(*library.add([sample]))
        return seconds(lambda: library.scan(*library.add([folder])))


def command_scan(folder: Path) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "app", "--library", scratch, "scan", str(folder)]
        return seconds(lambda: subprocess.run(command, check=True, capture_output=True))


def main(folder: Path | None = None) -> None:
    folder = folder or camera_photos(PHOTOS)
    paths = sorted(path for path in folder.iterdir() if path.suffix.lower() in (".jpg", ".jpeg"))
    (models := Models()).prepare()
    baseline = immich_steps(paths)
    contenders = {
        "Immich's steps, embedding only": lambda: seconds(baseline),
        "Keepsake, all analysis": lambda: warm_scan(folder, paths[0]),
        "`keepsake scan`, start-up included": lambda: command_scan(folder),
    }
    rounds = [{name: timed() for name, timed in contenders.items()} for _ in range(ROUNDS)]
    megabytes = statistics.mean(path.stat().st_size for path in paths) / 1e6
    faces = "on" if models.has_faces else "off"
    print(f"{len(paths)} JPEGs of {megabytes:.1f} MB, {usable_cores()} cores, faces {faces}\n")
    print("| | Photos/s | Ratio | Range |\n|---|---|---|---|")
    for name in contenders:
        rate = len(paths) / statistics.median(each[name] for each in rounds)
        ratios = [next(iter(each.values())) / each[name] for each in rounds]
        low, middle, high = min(ratios), statistics.median(ratios), max(ratios)
        print(f"| {name} | {rate:.1f} | {middle:.2f}× | {low:.2f}–{high:.2f} |")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
