import pytest

from core.vision.analyser import Analyser


@pytest.fixture(scope="package")
def analyser(models):
    return Analyser(models)
