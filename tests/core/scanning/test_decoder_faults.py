import os

import pytest

from core.scanning import reader_process
from tests.pictures import blotches, save

# Stands in for a native decoder's bug, inside the real analysis process.
FAULTY_DECODER = """
import os, sys, time

def misbehave(event, arguments):
    if event == "open" and str(arguments[0]).endswith("crashes.jpg"):
        os._exit(139)
    if event == "open" and str(arguments[0]).endswith("hangs.jpg"):
        time.sleep(1000)
    if event == "open" and str(arguments[0]).endswith("locked.jpg") and os.path.exists(LOCK):
        raise PermissionError(13, "Permission denied")

LOCK = os.path.join(os.path.dirname(__file__), "lock")
sys.addaudithook(misbehave)
"""


@pytest.fixture
def collection(library, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(FAULTY_DECODER)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    for seed, name in enumerate("abz"):
        save(blotches(seed), tmp_path / "trip" / f"{name}.jpg")
    return library.add([tmp_path / "trip"])[0]


@pytest.mark.parametrize(("name", "reason"), [("crashes", "crashes"), ("hangs", "too long")])
def test_only_the_guilty_file_is_skipped_and_not_tried_again(
    library, collection, tmp_path, monkeypatch, name, reason
):
    monkeypatch.setattr(reader_process, "PATIENCE_SECONDS", 4)
    guilty = save(blotches(9), tmp_path / "trip" / f"{name}.jpg")
    report = library.scan(collection)
    [skipped] = report.skipped
    assert (report.photos, skipped.path) == (3, str(guilty))
    assert reason in skipped.reason

    monkeypatch.setattr(reader_process, "PATIENCE_SECONDS", 1000)
    save(blotches(10), tmp_path / "trip" / "new.jpg")
    assert library.scan(collection).skipped == [skipped]


def test_a_file_that_was_locked_is_tried_again(library, collection, tmp_path):
    save(blotches(9), tmp_path / "trip" / "locked.jpg")
    (tmp_path / "lock").touch()
    assert len(library.scan(collection).skipped) == 1
    (tmp_path / "lock").unlink()
    report = library.scan(collection)
    assert (report.photos, report.skipped) == (4, [])
