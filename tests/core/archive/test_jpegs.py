import cv2
import numpy as np
import pytest
from PIL import Image

from core.archive.jpegs import read_pixels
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
