"""The controls of the Curate tab, and how it behaves while a scan goes on."""

from datetime import datetime, timedelta

from PySide6.QtTest import QTest

from app.window.curate.orders import FILTERS
from app.window.photos.photo_set import State
from tests import pictures
from tests.app.window.driver import LEFT


def pick(app, box, text):
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())
    app.settle()


def kept(app):
    return int(app.model.photos.keep.sum())


def test_the_amount_follows_the_slider_and_the_box_and_spares_own_choices(trip):
    amount, at = trip.curate.amount, trip.states().index(State.PASSED)
    trip.click(at)
    for share in range(20, 51):
        amount.slider.setValue(share)
    trip.settle()
    assert (kept(trip), amount.number.value()) == (6, 6)

    QTest.mouseClick(amount.number, LEFT)
    amount.number.selectAll()
    trip.type("1")
    trip.press("Return")
    assert trip.views.grid.hasFocus()
    trip.restart()
    assert trip.browser.keepers() == [trip.photo_id(at)]
    assert trip.curate.amount.number.value() == 1


def test_each_filter_shows_its_photos_or_says_that_there_are_none(trip):
    review, ids = trip.curate.session.review, trip.model.photos.ids
    shown = {}
    for name in [*list(FILTERS)[1:], "All photos"]:
        trip.press("\\")
        assert trip.curate.filter.currentText() == name
        shown[name] = set(ids[trip.model.arrangement.order])
        if not shown[name]:
            assert trip.browser.placeholder.isVisible()
            assert trip.browser.placeholder.title.text() == FILTERS[name].when_empty
    assert shown["Keepers"] == set(ids[review.keep])
    assert shown["The rest"] == shown["All photos"] - shown["Keepers"]
    assert shown["Check these"] == set(ids[review.check]) != set()
    assert {trip.model.photos.name(row) for row in trip.model.photos.rows_of(shown["Blurry"])} >= {
        "burst0.jpg"
    }
    assert shown["Screenshots"] == set(ids[review.screenshots])


def test_a_photo_does_not_vanish_from_a_filter_under_the_pointer(trip):
    pick(trip, trip.curate.filter, "Keepers")
    before = trip.names()
    trip.click(0)
    assert (trip.names(), trip.states()[0]) == (before, State.REJECTED)


def test_undo_lifts_a_filter_that_hides_its_photo(trip):
    at = trip.states().index(State.SUGGESTED)
    trip.click(at)
    pick(trip, trip.curate.filter, "Keepers")
    trip.press("Ctrl+Z")
    assert (trip.curate.filter.currentText(), trip.model.position) == ("All photos", at)


def test_best_first_puts_the_keepers_first_and_is_remembered(trip):
    pick(trip, trip.curate.order, "Best first")
    assert trip.states() == [State.SUGGESTED] * 2 + [State.PASSED] * 8
    names = trip.names()
    trip.click(9)
    assert trip.names() == names
    trip.restart()
    assert trip.curate.order.currentText() == "Best first"


def test_better_suggestions_are_offered_and_never_imposed(trip):
    assert not trip.curate.update_button.isVisible()
    at = trip.states().index(State.SUGGESTED)
    trip.click(at)
    trip.wait(trip.curate.update_button.isVisible)
    assert kept(trip) == 1
    trip.push("Update suggestions")
    assert (kept(trip), trip.states()[at]) == (2, State.REJECTED)
    assert not trip.curate.update_button.isVisible()


def test_done_can_be_undone_and_reopened(trip):
    before = trip.states()
    trip.press("Ctrl+Shift+D")
    assert State.SUGGESTED not in trip.states()
    assert not trip.curate.amount.isEnabled()
    trip.press("Ctrl+Z")
    assert trip.states() == before
    trip.push("Done")
    trip.push("Reopen")
    assert trip.states() == before


def test_a_review_made_wholly_by_hand_is_finished_too(trip):
    trip.press("Shift+S", "Ctrl+A", "X", "Home", "P")
    assert trip.curate.conditions.banner.isVisible()
    trip.push("Done")
    assert trip.curate.summary.text() == "1 of 12 photos kept · Reviewed"
    assert not trip.curate.conditions.banner.isVisible()
    trip.press("Ctrl+Z")
    assert trip.curate.done_button.isVisible()


def test_photos_appear_during_a_scan_and_nothing_moves_once_revising_has_begun(app, tmp_path):
    for number in range(60):
        taken = datetime(2024, 1, 1) - timedelta(minutes=number)  # so later files sort first
        pictures.save(pictures.blotches(number), tmp_path / "Many" / f"{number:02}.jpg", taken)
    scans = app.context.scans

    def hold(*_):
        if app.window.status.pause_button.text() == "Pause":
            QTest.mouseClick(app.window.status.pause_button, LEFT)

    scans.found.connect(hold)
    app.drop(tmp_path / "Many", settle=False)
    app.wait(lambda: State.SUGGESTED in app.states())
    app.wait(lambda: app.context.tasks.unfinished == 1)
    assert scans.running
    assert not app.curate.done_button.isEnabled()

    app.click(0, settle=False)
    app.wait(lambda: app.context.edits.labels[0])
    names, states = app.names(), app.states()
    first = dict(zip(names, states, strict=True))
    seen = []
    app.model.rearranged.connect(lambda: scans.running and seen.append(app.names()[: len(names)]))
    scans.found.disconnect(hold)
    app.push("Resume")
    assert len(app.model.photos) == 60
    assert seen
    assert all(each == names for each in seen)
    keep = app.model.photos.keep
    now = {app.model.photos.name(row): keep[row] for row in range(60)}
    assert all(
        now[name] == (state in (State.KEPT, State.SUGGESTED)) for name, state in first.items()
    )
    assert app.curate.done_button.isEnabled()
