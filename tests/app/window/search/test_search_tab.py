import threading

import pytest
from PIL import ImageQt
from PySide6.QtCore import QDate, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QDateEdit

from app.window.photos.photo_set import State
from app.window.search import results
from app.window.work.image_cache import Wish
from core.errors import KeepsakeError
from tests import pictures
from tests.app.window.driver import LEFT, PLAIN


@pytest.fixture
def page(trip):
    trip.press("Ctrl+F")
    return trip.window.tabs.page


def ask(app, text):
    app.press("Ctrl+F", "Ctrl+A")
    app.type(text)
    app.settle()


def pick(app, box, text):
    box.setCurrentText(text)
    box.textActivated.emit(text)
    app.settle()


def test_results_follow_typing_and_take_the_keys_of_curate(trip, page):
    assert page.results.summary.title.text() == "Newest"
    ask(trip, "space rocket")  # holds the keys for keep, compare, stack and more
    assert trip.names()[0] == "rocket.jpg"
    assert not trip.marks().decisions
    trip.press("Down", "P")
    assert trip.states()[0] is State.KEPT
    requests = []
    trip.context.export_requested.connect(requests.append)
    trip.push("Export…")
    assert [(each.photo_ids, each.title) for each in requests] == [
        ((trip.photo_id(0),), "space rocket")
    ]


def test_nothing_found_is_said_and_odd_text_raises_no_error(trip, page):
    for text in ("giraffe", "\"'; DROP TABLE files; -- <b>*", "\U0001f992", "lorem ipsum " * 2000):
        page.box.setText(text)
        trip.settle()
        assert trip.names() or trip.browser.placeholder.title.text() == "No photos match"
    ask(trip, "giraffe")
    assert trip.browser.placeholder.isVisible()
    assert not trip.toasts


def test_a_burst_is_a_stack_that_opens(trip, page):
    ask(trip, "astronaut")
    assert len(trip.names()) == 1
    trip.press("Down", "S")
    assert sorted(trip.names()) == ["burst0.jpg", "burst1.jpg", "burst2.jpg"]


def test_more_like_this_comes_from_curate_and_escape_drops_it(trip):
    trip.model.go_to(trip.names().index("coffee.jpg"))
    trip.press("M")
    page = trip.window.tabs.page
    assert trip.names() == ["coffee.jpg"]
    assert page.example.isVisible()
    trip.press("Ctrl+F", "Esc")
    assert not page.example.isVisible()
    assert len(trip.names()) == 10


def test_a_pasted_or_dropped_picture_is_an_example_and_a_folder_is_not(trip, page, tmp_path):
    QGuiApplication.clipboard().setImage(ImageQt.toqimage(pictures.real("temple")).copy())
    trip.press("Ctrl+V")
    QGuiApplication.clipboard().clear()
    assert trip.names() == ["temple.jpg"]

    def drop(path):
        data, copy, point = QMimeData(), Qt.DropAction.CopyAction, QPointF(300, 300)
        data.setUrls([QUrl.fromLocalFile(str(path))])
        entering = QDragEnterEvent(point, copy, data, LEFT, PLAIN)
        page.dragEnterEvent(entering)
        if entering.isAccepted():
            QApplication.sendEvent(page, QDragEnterEvent(point, copy, data, LEFT, PLAIN))
            QApplication.sendEvent(page, QDropEvent(point, copy, data, LEFT, PLAIN))
        trip.settle()
        return entering.isAccepted()

    assert drop(pictures.save(pictures.real("motorcycle"), tmp_path / "bike.jpg"))
    assert trip.names() == ["motorcycle.jpg"]
    assert not drop(tmp_path)
    assert len(trip.library.store.collections.all()) == 1


def test_filters_narrow_and_can_be_cleared(trip, page):
    pick(trip, page.filters.dates.box, "Choose dates…")
    dialog = trip.dialog()
    for edit in dialog.findChildren(QDateEdit):
        edit.setDate(QDate(2024, 6, 4))
    trip.push("Show Photos", dialog)
    assert sorted(trip.names()) == ["cameraman.jpg", "coins.jpg", "flower.jpg", "temple.jpg"]
    pick(trip, page.filters.keepers, "Keepers")
    assert trip.names() == []
    trip.push("Clear Filters")
    assert len(trip.names()) == 10


def test_an_interest_is_browsed_boosted_and_forgotten(trip, page):
    trip.push("Cat", page.chips)
    assert "cat.jpg" in trip.names()
    trip.push("Boost")
    trip.push("Cat", page.chips)
    assert page.results.summary.title.text() == "For you"
    assert "cat.jpg" in trip.names()
    page.personal.setValue(0)
    trip.settle()
    assert page.results.summary.title.text() == "Newest"
    assert trip.library.searcher.personal() == 0
    page.personal.setValue(10)
    trip.choose("File", "Clear Search History")
    assert page.results.summary.title.text() == "Newest"


def test_opening_a_result_teaches_only_this_profile(trip, page):
    ask(trip, "motorcycle")
    trip.press("Down", "E", "G")
    assert trip.library.searcher.interests()[0].cover == trip.photo_id(0)
    trip.window.receive([], "Someone else")
    trip.settle()
    assert page.box.text() == ""
    assert not any(each.weight for each in page.chips.interests.values())


def test_a_long_answer_shows_its_first_page_until_all_is_asked_for(trip, page, monkeypatch):
    monkeypatch.setattr(results, "FIRST_PAGE", 4)
    ask(trip, "trip")
    assert len(trip.names()) == 4
    trip.push("Show all")
    assert len(trip.names()) == 10


def test_photos_scanned_while_the_tab_is_open_are_found(app, album, cli):
    app.press("Ctrl+F")
    assert app.browser.placeholder.title.text() == "No photos to search yet"
    ask(app, "rocket")
    cli("scan", album)
    app.wait(lambda: app.names() == ["rocket.jpg"])


def test_thumbnails_wait_for_an_answer_and_then_load_even_if_it_fails(trip, page, monkeypatch):
    thumbnails, release = trip.context.images.thumbnails, threading.Event()
    wish = Wish(trip.photo_id(0), 33, 33)

    def fail(*_, **__):
        release.wait(60)
        raise KeepsakeError("The model is damaged.")

    monkeypatch.setattr(trip.library.searcher, "search", fail)
    page.box.setText("cat")
    thumbnails.want(page, [wish])
    trip.rest(0.2)
    early = thumbnails.get(wish)
    release.set()
    trip.settle()
    assert early is None
    assert thumbnails.get(wish)
