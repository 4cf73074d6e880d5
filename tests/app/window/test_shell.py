"""Collections, profiles, preferences, and what the window does when things go wrong."""

import gc
import os
import shutil
import sys

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from app.window.launch import FileOpener
from app.window.look.theme import colours
from app.window.photos.photo_set import State
from app.window.shell.keys_sheet import KeysSheet
from app.window.shell.preferences_dialog import PreferencesDialog
from app.window.shell.skipped_dialog import SkippedDialog
from app.window.work.handover import Doorbell, hand_over
from app.window.work.unexpected import reporting_errors
from tests import pictures
from tests.app.window.driver import LEFT


@pytest.fixture
def pair(tmp_path):
    for name in ("cat", "rocket"):
        pictures.save(pictures.real(name), tmp_path / "Pair" / f"{name}.jpg")
    return tmp_path / "Pair"


def listed(app):
    collections = app.window.sidebar.collections
    return [collections.item(at).text() for at in range(collections.count())]


def profile_menu(app, text, name=None, button=None):
    [entry] = [each for each in app.window.sidebar.profile.choices.actions() if each.text() == text]
    entry.trigger()
    if button:
        answer(app, button, name)
    app.settle()


def answer(app, button, name=None):
    dialog = app.dialog()
    app.activate(dialog)
    if name:
        app.type(name)
    app.push(button, dialog)
    app.activate()


def test_a_folder_with_no_photos_says_so(app, tmp_path):
    (tmp_path / "Papers").mkdir()
    (tmp_path / "Papers" / "film.mp4").write_bytes(b"video")
    app.push("Choose Folder…")
    app.pick_folder(tmp_path / "Papers")
    assert app.browser.placeholder.title.text() == "No photos in “Papers”"
    assert app.window.status.skipped_button.text() == "1 file skipped"
    assert listed(app) == ["Papers, No photos"]


def test_skipped_files_are_listed_with_reasons(trip):
    trip.push("1 file skipped")
    table = trip.dialog(SkippedDialog).table.model()
    [skipped] = trip.library.store.photos.skipped()
    assert [table.index(0, at).data() for at in (0, 1)] == ["broken.jpg", skipped.reason]


def test_a_collection_is_refreshed_goes_offline_and_is_located_again(app, pair, tmp_path):
    app.drop(pair)
    app.press("P")
    pictures.save(pictures.real("coffee"), pair / "coffee.jpg")
    app.press("F5")
    assert sorted(app.names()) == ["cat.jpg", "coffee.jpg", "rocket.jpg"]

    pair.rename(tmp_path / "Moved")
    app.restart()
    banner = app.curate.conditions.banner
    assert "is offline" in banner.text.text()
    assert listed(app) == ["Pair, 3 photos · Offline"]
    assert State.KEPT in app.states()

    app.push("Locate Folder…")
    app.pick_folder(tmp_path / "Moved")
    assert "is offline" not in banner.text.text() or not banner.isVisible()
    assert app.model.photos.path(0).startswith(str(tmp_path / "Moved"))
    assert listed(app) == ["Pair, 3 photos · New"]
    assert State.KEPT in app.states()


def test_renaming_and_removing_a_collection_touch_no_file(trip):
    folder = trip.context.collection.roots[0]
    files = os.listdir(folder)
    trip.choose("File", "Rename…")
    answer(trip, "Rename", "<i>Tom & Ann</i>")
    assert trip.curate.title.text() == "<i>Tom & Ann</i>"
    trip.choose("File", "Remove from Keepsake…")
    answer(trip, "Remove")
    assert trip.curate.welcome.isVisible()
    assert (listed(trip), os.listdir(folder)) == ([], files)


def test_undo_goes_back_to_the_collection_that_it_concerns(trip, pair):
    trip.press("End", "P")
    trip.drop(pair)
    assert trip.curate.title.text() == "Pair"
    trip.press("Ctrl+Z")
    assert (trip.curate.title.text(), trip.model.position) == ("Trip", 9)
    collections = trip.window.sidebar.collections
    QTest.mouseClick(
        collections.viewport(), LEFT, pos=collections.visualItemRect(collections.item(0)).center()
    )
    trip.settle()
    assert trip.curate.title.text() == "Pair"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_loose_files_are_dropped_even_with_names_that_are_not_text(app, pair):
    odd = (pair / "cat.jpg").rename(pair / os.fsdecode(b"caf\xe9 #1%.jpg"))
    app.drop(odd)
    assert app.names() == ["caf? #1%.jpg"]


def test_scans_cut_short_are_finished_at_the_next_start(app, pair, album):
    app.drop(pair, album, settle=False)
    app.wait(lambda: len(app.context.scans.unfinished) == 2)
    app.restart()
    assert listed(app) == ["Album, 10 photos · New", "Pair, 2 photos · New"]


def test_profiles_keep_their_own_choices(trip):
    trip.press("X")
    profile_menu(trip, "New Profile…", "Sam & Co", "Add Profile")
    assert trip.states()[0] is not State.REJECTED
    trip.press("P")
    trip.restart()
    assert (trip.library.profile.name, trip.states()[0]) == ("Sam & Co", State.KEPT)

    profile_menu(trip, "Rename…", "Sam", "Rename")
    profile_menu(trip, "Reset…", button="Reset")
    assert State.KEPT not in trip.states()
    profile_menu(trip, "Me")
    assert trip.states()[0] is State.REJECTED
    profile_menu(trip, "Sam")
    profile_menu(trip, "Delete…", button="Delete")
    assert [each.name for each in trip.library.store.profiles.all()] == ["Me"]
    assert trip.states()[0] is State.REJECTED


def test_changes_made_by_a_command_are_noticed(trip, cli, pair):
    assert cli("decide", "reject", trip.model.photos.path(trip.model.rows[3])).code == 0
    trip.wait(lambda: trip.states()[3] is State.REJECTED)
    assert cli("scan", pair).code == 0
    trip.wait(lambda: listed(trip)[0] == "Pair, 2 photos · New")


def test_decisions_are_backed_up_while_the_window_is_open(trip):
    shutil.rmtree(backups := trip.library.store.folder / "backups")
    trip.press("P")
    for timer in trip.context.upkeep.findChildren(QTimer):
        timer.setInterval(20)
    trip.wait(lambda: list(backups.glob("*.sqlite")))


def test_a_repair_of_the_library_is_announced(trip):
    trip.press("P")
    trip.close()
    (trip.library.store.folder / "library.sqlite").write_bytes(b"damaged" * 999)
    trip.reopen()
    assert "restored from the backup" in trip.toasts[0]
    assert trip.states()[0] is State.KEPT


def test_a_second_launch_hands_over_its_folders(app, pair):
    home = app.library.store.folder
    assert not hand_over(home, [pair], None)
    doorbell = Doorbell(home, app.window)
    doorbell.rang.connect(app.window.receive)
    assert hand_over(home, [pair], "Sam")
    app.wait(lambda: len(app.model) == 2)
    assert app.library.profile.name == "Sam"


def test_files_opened_from_the_dock_become_one_collection(app, pair):
    opener = FileOpener(app.window)
    for path in pair.iterdir():
        assert opener.eventFilter(QApplication.instance(), QFileOpenEvent(str(path)))
    app.wait(lambda: listed(app) == ["Photos from Pair, 2 photos · New"])


def test_an_unexpected_error_is_logged_and_shown_and_the_window_goes_on(trip, caplog):
    with reporting_errors(trip.context):
        trip.context.tasks.run(trip.window, lambda: 1 / 0)
        trip.wait(lambda: trip.toasts)
    assert trip.toasts[0].startswith("Something unexpected went wrong")
    assert caplog.records[0].exc_info[0] is ZeroDivisionError
    trip.press("P")
    assert trip.states()[0] is State.KEPT


def test_preferences_take_effect_at_once_and_last(trip):
    trip.press("Ctrl+,")
    dialog = trip.dialog(PreferencesDialog)
    dialog.theme.setCurrentText("Light")
    dialog.click_toggles.click()
    trip.push("Close", dialog)
    assert trip.views.grid.grab().toImage().pixelColor(2, 2).lightness() > 240
    trip.restart()
    assert colours.canvas.lightness() > 240
    trip.click(1)
    assert not trip.marks().decisions
    trip.click(1, corner="topLeft")
    assert list(trip.marks().decisions) == [trip.photo_id(1)]


def test_damaged_settings_fall_back_on_the_defaults(trip):
    trip.close()
    (trip.library.store.folder / "window.json").write_text('{"inspector": "no", "show": "x"}')
    trip.reopen()
    assert trip.browser.inspector.isVisible()
    assert len(trip.names()) == 10


def test_the_keys_sheet_lists_the_keys_and_none_is_used_twice(trip):
    trip.press("Ctrl+3", "Ctrl+1")
    gc.collect()
    trip.press("?")
    lines = [line for group in trip.dialog(KeysSheet).keys.values() for line in group]
    assert {("Keep", "P"), ("Stars", "0–5"), ("Survey", "N"), ("Next Filter", "\\")} <= set(lines)
    keys = [
        key.toString()
        for widget in (trip.window, *trip.window.findChildren(QWidget))
        if widget.isVisible() and widget.window() is trip.window
        for command in widget.actions()
        if command.parent() is widget
        and command.shortcutContext() != Qt.ShortcutContext.WidgetShortcut
        for key in command.shortcuts()
    ]
    assert len(keys) == len(set(keys)) > 40


def test_keys_do_not_reach_photos_on_another_tab(trip):
    trip.press("Ctrl+3", "X", "Shift+X", "3", "Ctrl+Shift+D")
    assert trip.window.tabs.page is not trip.curate
    assert (trip.marks().decisions, trip.marks().stars) == ({}, {})


def test_tab_visits_named_controls_in_reading_order(trip):
    def name(widget):
        return widget.accessibleName() or (
            isinstance(widget, QAbstractButton) and widget.text().strip()
        )

    trip.wait(trip.browser.inspector.keywords.isVisible)
    visited = []
    while (widget := QApplication.focusWidget()) not in visited:
        visited.append(widget)
        trip.press("Tab", settle=False)
    names = [name(widget) for widget in visited]
    assert all(names)
    names = names[names.index("Curate") :] + names[: names.index("Curate")]
    landmarks = ["Collections", "Done", "Number to keep", "Show", "Loupe", "Photos", "Keywords"]
    assert [each for each in names if each in landmarks] == landmarks
    assert trip.views.grid.accessibleDescription().startswith("burst1.jpg, ")
