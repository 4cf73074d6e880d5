"""Getting the models ready from the window."""

import pytest

from core.errors import KeepsakeError
from core.library import Library
from core.vision import hub
from core.vision.models import Models
from tests import pictures
from tests.app.window.driver import Driver


@pytest.fixture
def newcomer(qapp, tmp_path):
    driver = Driver(Library(tmp_path / "library", models=Models(tmp_path / "models", [])))
    yield driver
    driver.close()


def test_a_failed_download_offers_retry_and_a_folder(newcomer, models, tmp_path, monkeypatch):
    attempts = []

    def download(file, folder, progress):
        attempts.append(file)
        progress.pause()
        progress.report("Downloading", 250_000_000, 1_500_000_000, "bytes")
        progress.checkpoint()
        raise KeepsakeError("There is no connection.")

    def fail_download():
        newcomer.wait(lambda: "250.0 MB of 1.5 GB" in placeholder.detail.text())
        assert placeholder.progress.value() == 166
        newcomer.wait(lambda: newcomer.window.status.pause_button.text() == "Resume")
        newcomer.push("Resume")
        assert placeholder.detail.text() == "There is no connection."

    monkeypatch.setattr(hub, "download", download)
    placeholder = newcomer.browser.placeholder
    pictures.save(pictures.real("cat"), tmp_path / "One" / "cat.jpg")
    assert not attempts, "nothing is downloaded until there are photos to read"
    newcomer.drop(tmp_path / "One", settle=False)
    fail_download()
    newcomer.push("Retry", settle=False)
    fail_download()
    assert len(attempts) == 2

    (source := tmp_path / "Downloaded").mkdir()
    for path in models.files()[:4]:
        (source / path.name).symlink_to(path)
    newcomer.push("Choose Model Folder…")
    newcomer.pick_folder(source)
    assert newcomer.names() == ["cat.jpg"]
    assert newcomer.toasts[-1].startswith("Face detection is off")

    if models.has_faces:
        monkeypatch.setattr(hub, "download", lambda *_: models.files()[-1])
        newcomer.push("Try Again")
        newcomer.wait(lambda: newcomer.library.store.photos.table().faces != [None])
