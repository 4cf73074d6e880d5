import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from core.vision.models import FACE_DETECTOR

BUILD = Path(__file__).parents[1] / "packaging" / "build.py"


@pytest.mark.skipif(sys.platform != "linux", reason="moves the cache with XDG_CACHE_HOME")
def test_a_release_is_refused_without_the_face_detector(tmp_path, models):
    for path in models.files():
        if path.name != FACE_DETECTOR:
            (tmp_path / path.name).symlink_to(path)
    # A copy, so that a build that does go ahead cannot touch the checkout.
    shutil.copytree(BUILD.parent, tmp_path / "packaging")
    shutil.copy(BUILD.parents[1] / "pyproject.toml", tmp_path)
    places = {"KEEPSAKE_MODELS": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}

    built = subprocess.run(
        [sys.executable, tmp_path / "packaging" / BUILD.name],
        env=os.environ | places | {"HF_HUB_OFFLINE": "1"},
        capture_output=True,
        text=True,
    )

    assert built.returncode == 1
    assert "A release needs every model" in built.stderr
    assert not (tmp_path / "dist").exists()
