import cv2
import numpy as np
import pytest
from PIL import Image

from core.archive.jpegs import read_pixels, shrink
from core.photos.decode import open_picture
from tests import pictures


@pytest.mark.parametrize("mode", ["RGB", "L", "CMYK"])
@pytest.mark.parametrize("edge", [200, 270, 500, 900])
def test_a_preview_looks_as_the_loupe_shows_the_photo(tmp_path, mode, edge):
    exif = Image.Exif()
    exif[274] = 6
    pictures.real("coffee").convert(mode).save(path := str(tmp_path / "a.jpg"), exif=exif)
    preview, shown = read_pixels(path, edge), np.asarray(open_picture(path, edge))
    assert preview.shape == shown.shape
    assert cv2.PSNR(preview, shown) > 42


@pytest.mark.parametrize("edge", [240, 330])
def test_stripes_too_fine_to_show_leave_no_moire(edge):
    stripes = 128 + 100 * np.sin(np.arange(600) * 2 * np.pi * 0.43)
    picture = np.broadcast_to(stripes[:, None], (60, 600, 3)).astype(np.uint8, order="C")
    assert shrink(picture, edge)[:, 5:-5].std() < 5
