"""The loupe, compare, survey, the inspector and the slideshow."""

import shutil

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from app.window.photos.photo_set import State
from app.window.photos.slideshow import Slideshow
from app.window.photos.views import View
from tests.app.window.driver import LEFT, PLAIN


def texts(widget):
    return [label.text() for label in widget.findChildren(QLabel) if label.isVisible()]


def test_keys_switch_between_the_views(trip):
    for key, view in (
        *(("E", View.LOUPE), ("G", View.GRID), ("C", View.COMPARE), ("N", View.SURVEY)),
        *(("Esc", View.GRID), ("Return", View.LOUPE), ("Return", View.GRID), ("Z", View.LOUPE)),
    ):
        trip.press(key)
        assert trip.views.view is view
        assert trip.views.currentWidget().hasFocus()
    trip.push("Back to Grid")
    assert trip.views.grid.isVisible()
    assert trip.window.sidebar.isVisible()


def test_the_loupe_turns_sharp_and_has_the_next_photo_ready(trip):
    canvas = trip.views.loupe.canvas
    trip.press("E")
    trip.wait(lambda: canvas.is_sharp)
    trip.settle()
    trip.press("Right", settle=False)
    canvas.repaint()
    assert canvas.photo_id == trip.photo_id(1)
    assert canvas.is_sharp


def test_100_percent_is_pixel_for_pixel_and_keeps_its_place(trip):
    canvas = trip.views.loupe.canvas
    trip.press("S", "E")
    QTest.mouseClick(canvas, LEFT, PLAIN, canvas.rect().center() - QPoint(40, 90))
    place = canvas.photo_rect()
    assert (place.width(), place.height()) == (1500, 1500)
    assert place.center().y() > canvas.height() / 2 + 100
    trip.press("Right")
    assert canvas.photo_rect() == place

    QTest.mousePress(canvas, LEFT, PLAIN, QPoint(300, 200))
    QTest.mouseMove(canvas, QPoint(300, 150))
    QTest.mouseRelease(canvas, LEFT, PLAIN, QPoint(300, 150))
    assert canvas.photo_rect() == place.translated(0, -50)
    trip.press("Shift+Down")
    assert canvas.photo_rect().top() < place.top() - 50
    trip.press("Z")
    assert canvas.photo_rect().height() < canvas.height()


def test_a_key_in_the_loupe_hits_only_the_photo_on_show(trip):
    trip.press("Ctrl+A", "E", "X")
    assert list(trip.marks().decisions) == [trip.photo_id(0)]


def test_moving_on_after_a_choice_is_optional(trip):
    trip.press("E", "P")
    assert trip.model.position == 0
    trip.press("Shift+X")
    assert trip.model.position == 1
    trip.choose("Photo", "Move On After Each Choice")
    trip.press("P", "X", "3")
    assert trip.states()[:3] == [State.REJECTED, State.KEPT, State.REJECTED]
    assert trip.model.position == 4


def test_the_filmstrip_and_the_buttons_work_by_mouse(trip):
    trip.press("E")
    loupe = trip.views.loupe
    QTest.mouseClick(loupe.filmstrip, LEFT, PLAIN, loupe.filmstrip.tiles()[2].rect.center())
    trip.push("Next photo")
    trip.push("2 stars", loupe)
    QTest.mouseClick(loupe.keep_button, LEFT)
    trip.settle()
    assert trip.marks().stars == {trip.photo_id(3): 2}
    assert list(trip.marks().decisions) == [trip.photo_id(3)]


def test_full_screen_shows_the_photo_alone_and_keys_still_work(trip):
    trip.press("F")
    assert trip.window.isFullScreen()
    assert not any(part.isVisible() for part in (trip.window.sidebar, trip.browser.inspector))
    trip.press("P", "Ctrl+Z", "X", "Esc")
    assert not trip.window.isFullScreen()
    assert trip.states()[0] is State.REJECTED


def test_comparing_a_burst_zooms_together_and_one_key_chooses_the_frame(trip):
    frames = trip.views.frames
    trip.press("P", "C", "Right")
    assert [trip.model.photos.name(pane.row) for pane in frames.panes] == [
        "burst1.jpg",
        "burst0.jpg",
    ]
    trip.press("Z", "Shift+Right")
    left, right = (pane.canvas.photo_rect() for pane in frames.panes)
    assert left == right
    assert left.width() == 1500

    trip.press("K", "G")
    assert (trip.names()[0], trip.states()[0]) == ("burst0.jpg", State.KEPT)
    assert trip.model.kept_in(0, 1) == (1, 3)
    trip.press("Ctrl+Z")
    assert (trip.names()[0], trip.states()[0]) == ("burst1.jpg", State.KEPT)


def test_a_survey_of_a_selection_keeps_only_the_chosen_one(trip):
    trip.press("Right", *["Shift+Right"] * 3, "P", "N")
    panes = trip.views.frames.panes
    assert len(panes) == 4
    assert not any(
        a.geometry().intersects(b.geometry()) for a in panes for b in panes if a is not b
    )
    trip.press("Left", "K")
    assert trip.states()[1:5] == [State.REJECTED, State.REJECTED, State.KEPT, State.REJECTED]


def test_faces_are_shown_close_under_each_frame(trip):
    if not trip.library.models.has_faces:
        pytest.skip("needs the face detector")
    trip.press("N")
    strips = [pane.faces for pane in trip.views.frames.panes]
    assert len(strips[1].faces) == 1
    QTest.mouseClick(strips[1], LEFT, PLAIN, strips[1].places()[0].center())
    centre = trip.views.zoom.centre
    assert trip.views.zoom.scale == 1
    assert (centre.x(), centre.y()) == pytest.approx((0.44, 0.23), abs=0.06)


def test_the_inspector_gives_reasons_and_facts(trip):
    inspector = trip.browser.inspector
    trip.wait(lambda: "Saturday 1 June 2024, 08:55" in texts(inspector))
    trip.wait(lambda: any("of 3" in text for text in texts(inspector)))
    assert any(text.startswith("1,500 × 1,500") for text in texts(inspector))


def test_keywords_are_typed_as_text_and_not_taken_for_keys(trip):
    trip.press("Ctrl+K")
    trip.type("<b>pixel</b> 1,  grandma ,")
    trip.press("Return")
    first, second = trip.photo_id(0), trip.photo_id(1)
    assert trip.marks().keywords == {first: ("<b>pixel</b> 1", "grandma")}
    assert trip.views.grid.hasFocus()
    assert not trip.marks().decisions

    trip.press("Right", "Shift+Left", "Ctrl+K")
    trip.type(", beach")
    trip.restart()
    assert trip.marks().keywords == {
        first: ("<b>pixel</b> 1", "grandma", "beach"),
        second: ("beach",),
    }


def test_escape_abandons_a_keyword(trip):
    trip.press("Ctrl+K")
    trip.type("oops")
    trip.press("Esc")
    assert not trip.marks().keywords
    assert trip.browser.inspector.keywords.text() == ""


def test_the_slideshow_plays_the_keepers(trip):
    trip.context.change_settings(slide_seconds=1)
    keepers = trip.browser.keepers()
    trip.press("Ctrl+Return")
    show = trip.dialog(Slideshow)
    trip.activate(show)
    assert show.photo_ids == keepers
    trip.wait(lambda: show.index == 1)
    trip.press("Space", "Left", "X")
    assert (show.paused, show.index, show.image.isNull()) == (True, 0, False)
    assert not trip.marks().decisions
    trip.press("Esc")
    assert not [each for each in trip.window.findChildren(Slideshow) if each.isVisible()]


def test_the_loupe_falls_back_on_the_thumbnail_when_the_original_is_gone(app, album):
    app.drop(album)
    shutil.rmtree(album)
    app.press("E")
    canvas = app.views.loupe.canvas
    app.wait(lambda: canvas.failure)
    assert app.context.images.thumbnails.any_size(canvas.photo_id)


def test_the_loupe_and_open_stacks_are_as_they_were_after_a_restart(trip):
    trip.press("S", "End", "E")
    before = trip.names(), trip.model.current_id
    assert len(before[0]) == 12
    trip.restart()
    assert (trip.names(), trip.model.current_id) == before
    assert trip.views.view is View.LOUPE
