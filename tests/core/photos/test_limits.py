import os
import struct
import subprocess
import sys
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pillow_heif
import pytest

from core.photos.decode import open_picture
from core.photos.limits import MAX_FILE_BYTES, Budget
from core.photos.records import UnreadablePhotoError
from tests.photo_files import encoded, load, quarters
from tests.pictures import real


def jpeg_claiming(width, height, **options):
    """A JPEG of this size for the decoder, which fills in what is missing, at no cost to make."""
    content = encoded(quarters(), **options)
    return content.replace(struct.pack(">BHH", 8, 64, 96), struct.pack(">BHH", 8, height, width), 1)


def transparent_png(width, height, rows):
    def chunk(kind, content):
        checksum = zlib.crc32(kind + content)
        return struct.pack(">I4s", len(content), kind) + content + struct.pack(">I", checksum)

    packer, row = zlib.compressobj(1), bytes(1 + width * 4)
    pixels = b"".join(packer.compress(row) for _ in range(rows)) + packer.flush()
    header = struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
    )


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF", "GIF", "BMP"])
def test_a_truncated_file_is_refused(tmp_path, kind):
    pillow_heif.register_heif_opener()
    content = encoded(real("cat").reduce(3), kind)
    with pytest.raises(UnreadablePhotoError, match="damaged"):
        load(tmp_path, {"a.jpg": content[: len(content) * 2 // 3]})


def test_a_jpeg_that_lacks_only_its_end_marker_is_whole(tmp_path):
    content = encoded(real("cat"))
    whole, unmarked = (load(tmp_path, {"a.jpg": data}) for data in (content, content[:-2]))
    assert (unmarked.image, unmarked.pixel_key) == (whole.image, whole.pixel_key)


def test_an_unfinished_download_padded_with_zeros_is_refused(tmp_path):
    with pytest.raises(UnreadablePhotoError, match="cut short"):
        load(tmp_path, {"a.jpg": encoded(real("cat"))[:9000] + bytes(90_000)})


@pytest.mark.parametrize(
    ("prepare", "reason"),
    [
        (lambda path: None, "no longer there"),
        (Path.touch, "empty"),
        (Path.mkdir, "Not an ordinary file"),
        (lambda path: path.write_text("<html>"), "not a kind of picture"),
    ],
)
def test_reasons_are_plain(tmp_path, prepare, reason):
    prepare(tmp_path / "a.jpg")
    with pytest.raises(UnreadablePhotoError, match=reason):
        open_picture(str(tmp_path / "a.jpg"))


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() == 0, reason="needs file permissions")
def test_a_forbidden_file_says_so(tmp_path):
    (tmp_path / "a.jpg").write_bytes(b"x")
    (tmp_path / "a.jpg").chmod(0)
    with pytest.raises(UnreadablePhotoError, match="permission"):
        open_picture(str(tmp_path / "a.jpg"))


CAPPED_SCAN = """
import resource, sys
from concurrent.futures import ThreadPoolExecutor
resource.setrlimit(resource.RLIMIT_AS, (3 * 10**9,) * 2)
from core.photos.load import load_photo
from core.photos.pairing import pair
from core.photos.records import UnreadablePhotoError
from core.photos.walk import list_folder

def outcome(files):
    try:
        return load_photo(files).width
    except UnreadablePhotoError as error:
        return error

print(*ThreadPoolExecutor(8).map(outcome, pair(list_folder(sys.argv[1]))[0]), sep="\\n")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_under_a_3_gb_cap_200_megapixels_pass_together_and_more_is_refused(tmp_path):
    png = transparent_png(16320, 12240, rows=12240)
    contents = [
        jpeg_claiming(16320, 12240),
        jpeg_claiming(16320, 12240, progressive=True),
        png, png, png,
        jpeg_claiming(60000, 60000),
        transparent_png(20000, 16000, rows=1),
        b"",
    ]  # fmt: skip
    for number, content in enumerate(contents):
        (tmp_path / f"{number}.jpg").write_bytes(content)
    os.truncate(tmp_path / "7.jpg", MAX_FILE_BYTES * 5)
    lines = subprocess.check_output(
        [sys.executable, "-c", CAPPED_SCAN, tmp_path],
        cwd=Path(__file__).parents[3],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        text=True,
    ).splitlines()
    assert lines[:5] == ["16320"] * 5
    assert all("300 megapixels" in line for line in lines[5:7])
    assert "limit is 1,000 MB" in lines[7]


def test_the_budget_holds_a_job_back_until_there_is_room():
    budget, started = Budget(10), threading.Event()

    def oversize_job():
        with budget.reserve(99):
            started.set()

    with ThreadPoolExecutor(1) as pool:
        with budget.reserve(4), budget.reserve(6):
            pool.submit(oversize_job)
            assert not started.wait(0.05)
        assert started.wait(60)
