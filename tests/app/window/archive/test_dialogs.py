import re
import threading
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QListView

from app.window.archive import job_dialog
from app.window.archive.export_dialog import ExportDialog
from app.window.context import ExportRequest
from app.window.photos.photo_set import State
from core.archive import staging, summary
from core.curation.amount import Amount
from core.library import Library
from tests.app.window.driver import Driver
from tests.core.archive.fixtures import scanned_shelf, shelf  # noqa: F401
from tests.core.archive.shelf import PHOTOS, assert_valid, catalogue, flip, looks_complete

# ruff: noqa: F811


@pytest.fixture
def app(qtbot, shelf):
    driver = Driver(shelf.library)
    driver.settle()
    yield driver
    driver.close()


@pytest.fixture
def slow_disk(monkeypatch):
    """No copy is finished until this is set."""
    release, checksum = threading.Event(), staging.checksum
    monkeypatch.setattr(staging, "checksum", lambda path: release.wait(60) and checksum(path))
    yield release
    release.set()


def ask(app, place, request=None):
    if request:
        app.context.export_requested.emit(request)
    else:
        app.push("Export…")
    dialog = app.dialog(ExportDialog)
    dialog.form.set_place(place)
    app.settle()
    return dialog


def press_now(dialog, text):
    """Without waiting for the work to end."""
    [button] = [
        b for b in dialog.findChildren(QAbstractButton) if b.isVisible() and b.text() == text
    ]
    button.click()


def listed(dialog):
    [view] = [each for each in dialog.findChildren(QListView) if each.isVisible()]
    return view.model().stringList()


def test_the_dialog_counts_exports_and_opens_the_folder(app, shelf, monkeypatch):
    opened = []
    monkeypatch.setattr(job_dialog, "open_folder", opened.append)
    shelf.curator.decide([shelf.id("placed.jpg")], None)
    shelf.curator.suggest(shelf.collection, Amount(100, is_percent=True))
    dialog = ask(app, shelf.out)
    assert re.fullmatch(r"6 photos · [\d.]+ kB · [\d.]+ .B free", dialog.amount.text())
    assert dialog.notes.text() == "1 is a suggestion that you have not reviewed."
    app.push("Export", dialog)
    assert dialog.outcome.headline == "6 photos copied and checked."
    assert_valid(shelf.out)
    app.push("Open Folder", dialog)
    assert opened == [shelf.out]
    assert str(shelf.out) in app.curate.summary.text()

    app.push("Close", dialog)
    app.push("Export…")
    again = app.dialog(ExportDialog)
    assert (again.form.place, "6 are already" in again.notes.text()) == (shelf.out, True)


def test_a_place_that_will_not_do_is_explained(app, shelf, monkeypatch):
    dialog = ask(app, shelf.folder / "twice.jpg")
    assert ("is a file" in dialog.amount.text(), dialog.start_button.isEnabled()) == (True, False)
    monkeypatch.setattr(summary, "free_space", lambda _: 1000)
    dialog.form.set_place(shelf.folder)
    app.settle()
    assert "not enough room" in dialog.notes.text()
    assert "Keepsake Archive" in dialog.notes.text()
    assert not dialog.start_button.isEnabled()


def test_chosen_photos_become_sharing_copies(app, shelf):
    dialog = ask(
        app, shelf.out, ExportRequest(photo_ids=(shelf.id("undated.png"),), title="Selection")
    )
    press_now(dialog, "Copies for sharing")
    app.settle()
    app.push("Export", dialog)
    assert [path.name for path in shelf.out.glob("*.*g")] == ["undated.jpg"]


def test_several_collections_go_together_and_failures_are_named(app, shelf):
    [part] = shelf.library.add([shelf.folder / "a"])
    dialog = ask(app, shelf.out, ExportRequest(collections=(part,)))
    assert dialog.amount.text().startswith("1 photo ")
    dialog.form.collection_list.item(1).setCheckState(Qt.CheckState.Checked)
    app.settle()
    flip(shelf.folder / "placed.jpg")
    app.push("Export", dialog)
    assert len(catalogue(shelf.out)) == PHOTOS - 1
    [line] = listed(dialog)
    assert line.startswith(f"{shelf.folder / 'placed.jpg'}\nThe file has changed")
    assert list(shelf.archiver.archived()) == [part.id]


def test_cancel_leaves_an_archive_that_says_it_is_unfinished(app, shelf, slow_disk):
    dialog = ask(app, shelf.out)
    press_now(dialog, "Export")
    app.wait(lambda: app.context.tasks.jobs[0].step.total)
    press_now(dialog, "Cancel")
    slow_disk.set()
    app.settle()
    assert (dialog.outcome.headline, looks_complete(shelf.out)) == ("Cancelled.", False)


def test_a_hidden_export_goes_on_and_reports_in_a_toast(app, shelf, slow_disk):
    dialog = ask(app, shelf.out)
    press_now(dialog, "Export")
    press_now(dialog, "Hide")
    app.wait(lambda: not app.window.findChildren(ExportDialog))
    slow_disk.set()
    app.settle()
    assert any(text.startswith("6 photos copied") for text in app.toasts)


def test_verify_names_the_damage_and_repairs_it(app, shelf):
    shelf.export()
    flip(shelf.out / "data/2023/Trip/twice.jpg")
    app.choose("File", "Verify Archive…")
    dialog = app.dialog()
    app.push("Verify", dialog)
    assert listed(dialog) == [f"Damaged: {Path('data/2023/Trip/twice.jpg')}"]
    app.push("Repair", dialog)
    assert (dialog.outcome.good, "1 file repaired" in dialog.outcome.headline) == (True, True)
    assert_valid(shelf.out)


def test_picks_are_written_only_once_asked(app, shelf):
    app.choose("File", "Write Picks to XMP Sidecars…")
    assert not (shelf.folder / "placed.jpg.xmp").exists()
    app.push("Write Sidecars", app.dialog())
    assert app.dialog().outcome.headline == "8 sidecars written."
    assert (shelf.folder / "placed.jpg.xmp").exists()


def test_an_archive_dropped_on_a_new_library_shows_its_keepers(qtbot, shelf, models, tmp_path):
    shelf.curator.decide([shelf.id("placed.jpg"), shelf.id("undated.png")], None)
    shelf.curator.suggest(shelf.collection, Amount(100, is_percent=True))
    shelf.export()
    with closing(Driver(Library(tmp_path / "new library", models=models))) as app:
        app.drop(shelf.out)
        assert Counter(app.states()) == {State.KEPT: PHOTOS - 2, State.SUGGESTED: 2}
        assert len(app.marks().decisions) == PHOTOS - 2
