import os
from pathlib import Path

import pytest
from hypothesis import settings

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
    from core.vision.models import Models

    models = Models()
    models.prepare()
    return models
