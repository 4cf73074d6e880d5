import threading

from PIL import Image

from app.window.work import scans, tasks


def test_unasked_work_waits_for_what_the_user_is_waiting_for(trip, monkeypatch):
    monkeypatch.setattr(tasks, "_LONGEST_WAIT", 60)
    release, order = threading.Event(), []
    trip.context.tasks.run(trip.window, lambda: (release.wait(), order.append("awaited")))
    trip.context.tasks.idle(trip.window, lambda: order.append("unasked"))
    trip.rest(0.3)
    release.set()
    trip.settle()
    assert order == ["awaited", "unasked"]


def test_a_long_rescan_is_not_put_off_for_ever(trip, album, monkeypatch):
    trip.drop(album)
    monkeypatch.setattr(scans, "_LONG_WALK", 1)
    monkeypatch.setattr(tasks, "_LONGEST_WAIT", 0.2)
    collection, before, release = trip.context.collection, len(trip.model.photos), threading.Event()
    Image.new("RGB", (640, 480), "red").save(album / "red.jpg")
    trip.context.tasks.bulk(trip.window, release.wait)
    try:
        trip.context.scans.scan(collection)
        trip.wait(lambda: len(trip.model.photos) == before + 1)
    finally:
        release.set()
