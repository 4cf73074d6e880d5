"""The `trip` grid: a stack of three at position 0, then nine photos."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QDesktopServices
from PySide6.QtWidgets import QApplication, QMenu

from app.window.photos.photo_set import State
from app.window.photos.views import View
from core.errors import KeepsakeError
from core.store.marks import Decision

SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def passed(trip):
    """The position of a lone photo that is not suggested."""
    return trip.states().index(State.PASSED, 1)


def test_headings_give_the_day_and_how_many_are_kept(trip):
    model = trip.model
    assert [model.heading(at).title for at in range(2)] == [
        "Saturday 1 June 2024",
        "Tuesday 4 June 2024",
    ]
    trip.press("Ctrl+A", "X", "End", "P")
    assert model.kept_in(0, model.section_starts[1]) == (0, 8)
    assert model.kept_in(model.section_starts[1], len(model)) == (1, 4)


def test_the_four_states_look_different_without_colour(trip):
    at = passed(trip)
    suggested = trip.states().index(State.SUGGESTED)
    trip.click(suggested, CONTROL)

    def corner(position):
        point, grid = trip.point(position, "topLeft"), trip.views.grid
        image = grid.viewport().grab().toImage()
        return [image.pixelColor(point.x() + x, point.y()).lightness() for x in range(-8, 9)]

    looks = [corner(suggested)]
    for key in "PX":
        trip.press(key)
        looks.append(corner(suggested))
    assert all(looks.count(look) == 1 for look in looks)
    assert corner(at) not in looks


def test_keys_keep_reject_clear_and_toggle(trip):
    at = passed(trip)
    trip.press(*["Right"] * at)
    for key, state, decision in (
        ("P", State.KEPT, Decision.KEEP),
        ("X", State.REJECTED, Decision.REJECT),
        ("U", State.PASSED, None),
        ("Space", State.KEPT, Decision.KEEP),
        ("Space", State.PASSED, None),
    ):
        trip.press(key)
        assert trip.states()[at] is state
        assert trip.marks().decisions.get(trip.photo_id(at)) is decision


def test_number_keys_give_stars(trip):
    for stars in (3, 1, 5, 2, 4, 0):
        trip.press(str(stars))
        assert trip.marks().stars == {trip.photo_id(0): stars}
        assert trip.views.grid.tiles[0].stars == stars


@pytest.mark.parametrize(("presses", "state"), [(6, State.KEPT), (7, State.REJECTED)])
def test_toggles_quicker_than_the_disk_all_count(trip, presses, state):
    at = trip.states().index(State.SUGGESTED)
    trip.press(*["Right"] * at)
    trip.press(*["Space"] * presses, settle=False)
    assert trip.states()[at] is State.SUGGESTED, "nothing is shown before it is written"
    trip.settle()
    assert trip.states()[at] is state


def test_a_decision_that_cannot_be_written_is_not_shown(trip, qtbot):
    database, before = trip.library.store.database, trip.states()
    trip.context.tasks.write(trip.window, lambda: database.rows("PRAGMA query_only = ON"))
    with qtbot.captureExceptions() as raised:
        trip.click(passed(trip))
    assert [kind for kind, _, _ in raised] == [KeepsakeError]
    assert trip.states() == before

    trip.context.tasks.write(trip.window, lambda: database.rows("PRAGMA query_only = OFF"))
    trip.click(passed(trip))
    assert State.KEPT in trip.states()


def test_decisions_still_queued_at_closing_are_written(trip):
    trip.press("P", "Right", "X", "Right", "P", settle=False)
    trip.restart()
    assert trip.states()[:3] == [State.KEPT, State.REJECTED, State.KEPT]


def test_a_double_click_opens_the_loupe_and_leaves_no_toggle(trip):
    trip.click(2)
    before, decisions = trip.states(), trip.marks().decisions
    trip.double_click(1)
    assert (trip.views.view, trip.model.position) == (View.LOUPE, 1)
    assert (trip.states(), trip.marks().decisions) == (before, decisions)


def test_the_details_badge_shows_a_photo_without_changing_it(trip):
    trip.press("I")
    assert not trip.browser.inspector.isVisible()
    name = trip.names()[1]
    trip.click(1, corner="topRight")
    trip.wait(lambda: trip.browser.inspector.name.text() == name)
    assert trip.browser.inspector.isVisible()
    assert not trip.marks().decisions


def test_shift_and_control_select_without_deciding(trip):
    trip.click(1, CONTROL)
    trip.click(3, SHIFT)
    trip.click(2, CONTROL)
    trip.click(5, CONTROL)
    assert trip.selected() == [1, 3, 5]
    assert not trip.marks().decisions
    trip.press("Esc")
    assert trip.selected() == [5]
    trip.press("Shift+Left", "Shift+Left")
    assert trip.selected() == [3, 4, 5]
    trip.press("Ctrl+A")
    assert len(trip.selected()) == 10
    trip.press("Ctrl+D")
    assert trip.selected() == [3]


def test_arrows_move_by_photo_line_and_page(trip):
    grid = trip.views.grid
    trip.press("Right", "Down")
    assert grid.place(trip.model.position).top() > grid.place(1).bottom()
    trip.press("Up")
    assert trip.model.position == 1
    trip.press("End")
    assert trip.model.position == 9
    assert grid.viewport().rect().contains(grid.place(9))
    trip.press("PgUp")
    assert trip.model.position < 9
    trip.press("Home", "Left")
    assert (trip.model.position, grid.top) == (0, 0)
    trip.press("PgDown")
    assert trip.model.position > 0


def test_a_bulk_change_is_one_named_step_of_undo(trip):
    before = trip.states()
    trip.press("Right", "Shift+Right", "Shift+Right", "X")
    assert trip.states()[1:4] == [State.REJECTED] * 3
    assert trip.window.menus.undo.text() == "Undo Reject 3 photos"
    trip.press("Ctrl+Z")
    assert trip.states() == before
    assert trip.toasts[-1] == "Undid: Reject 3 photos"
    trip.press("Ctrl+Shift+Z")
    assert trip.states()[1:4] == [State.REJECTED] * 3


def test_undo_scrolls_back_to_the_photo(trip):
    grid = trip.views.grid
    trip.press("+", "+", "End", "P", "Home")
    assert 9 not in grid.tiles
    trip.press("Ctrl+Z")
    assert trip.model.position == 9
    assert grid.viewport().rect().contains(grid.place(9))


def test_a_stack_shows_its_sharp_frame_and_opens_in_place(trip):
    closed = trip.names()
    assert (closed[0], trip.views.grid.tiles[0].stack) == ("burst1.jpg", "3")
    trip.click(0, corner="bottomRight")
    assert trip.names() == ["burst0.jpg", "burst1.jpg", "burst2.jpg", *closed[1:]]
    assert not trip.marks().decisions
    trip.press("Right", "K", "S")
    assert trip.names() == ["burst2.jpg", *closed[1:]]


def test_stacks_are_split_and_merged_and_that_is_remembered(trip):
    trip.press("Ctrl+Shift+G")
    assert len(trip.names()) == 12
    trip.press("End", "Shift+Left", "Ctrl+G")
    trip.restart()
    assert trip.model.depth.tolist() == [1] * 10 + [2]
    trip.press("Ctrl+Z", "Ctrl+Z")
    assert trip.model.depth.tolist() == [3] + [1] * 9


def test_all_stacks_open_at_once_and_keys_go_from_stack_to_stack(trip):
    trip.press("End", "Shift+Left", "Ctrl+G")
    trip.press("Shift+S")
    assert len(trip.names()) == 12
    trip.press("Shift+S", "Home", "N", ".")
    assert (len(trip.names()), trip.model.position, len(trip.views.frames.panes)) == (9, 8, 2)
    trip.press(",")
    assert len(trip.views.frames.panes) == 3


def test_plus_and_minus_resize_the_thumbnails(trip):
    height, slider = trip.views.grid.places.height, trip.browser.bar.size_slider
    trip.press("+", "+")
    assert trip.views.grid.places.height > height
    assert slider.value() == trip.context.settings.thumbnail_height > 150
    trip.press("-", "-", "-", "-")
    assert trip.views.grid.places.height < height


def test_only_thumbnails_near_the_screen_are_loaded(trip):
    trip.context.change_settings(thumbnail_height=420)
    trip.restart()
    thumbnails = trip.context.images.thumbnails
    trip.wait(lambda: thumbnails.any_size(trip.photo_id(0)))
    trip.settle()
    assert thumbnails.any_size(trip.photo_id(9)) is None


def test_the_context_menu_aims_at_a_photo_and_shows_its_folder(trip, monkeypatch):
    opened = []
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()))
    viewport, point = trip.views.grid.viewport(), trip.point(2)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, viewport.mapToGlobal(point))
    QApplication.sendEvent(viewport, event)

    menu = trip.dialog(QMenu)
    next(each for each in menu.actions() if each.text() == "Show in Folder").trigger()
    menu.close()
    assert trip.selected() == [2]
    assert opened == [trip.context.collection.roots[0]]
    assert not trip.marks().decisions


def test_keys_ask_for_similar_photos_and_for_an_export_of_the_selection(trip, qtbot):
    with qtbot.waitSignal(trip.context.similar_requested) as asked:
        photo_id = trip.photo_id(0)
        trip.press("M", settle=False)
    assert asked.args == [photo_id]
    trip.press("Ctrl+1", "Shift+Right")
    with qtbot.waitSignal(trip.context.export_requested) as asked:
        trip.press("Ctrl+Shift+E")
    assert asked.args[0].photo_ids == (trip.photo_id(0), trip.photo_id(1))
