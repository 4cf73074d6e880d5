import pytest

from core.store.store import Store


@pytest.fixture
def open_store(tmp_path):
    """Opens the same store each time, closing the last one, and returns it with its notices."""
    opened = []

    def reopen():
        for earlier in opened:
            earlier.close()
        opened[:] = [Store(tmp_path / "library", tmp_path / "cache")]
        return opened[0], opened[0].open()

    yield reopen
    opened[0].close()


@pytest.fixture
def store(open_store):
    return open_store()[0]
