import json
import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from app.cli.main import run
from core.library import Library
from core.vision.models import Models
from tests import pictures

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"
if (SHARED / "models").is_dir():
    os.environ.setdefault("KEEPSAKE_MODELS", str(SHARED / "models"))


@pytest.fixture(scope="session")
def shared_data():
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the public photos in ../shared/data")
    return SHARED / "data"


@pytest.fixture(scope="session")
def models():
    """The real models, downloaded and converted once per computer."""
    models = Models()
    models.prepare()
    return models


@pytest.fixture
def album(tmp_path):
    return pictures.real_album(tmp_path / "Album")


@pytest.fixture
def library(tmp_path, models):
    with Library(tmp_path / "library", models=models) as opened:
        yield opened


@pytest.fixture
def cli(tmp_path, models, capsys):
    """Runs `keepsake` on the same library as the `library` fixture."""

    def invoke(*arguments):
        with pytest.raises(SystemExit) as ended:
            run(["--library", str(tmp_path / "library"), *map(str, arguments)])
        return Ran(ended.value.code, *capsys.readouterr())

    return invoke


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)
