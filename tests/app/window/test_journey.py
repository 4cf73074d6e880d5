"""The main job from end to end, with a real drop and the real model."""

from app.window.photos.photo_set import State
from core.store.marks import Decision


def test_drop_revise_restart_and_finish(app, album, qtbot):
    assert app.curate.welcome.isVisible()

    app.drop(album)
    assert len(app.names()) == 10
    assert app.states().count(State.SUGGESTED) == 2
    assert not app.marks().decisions

    unwanted, wanted = app.states().index(State.SUGGESTED), app.states().index(State.PASSED)
    expected = app.states()
    expected[unwanted], expected[wanted] = State.REJECTED, State.KEPT
    with qtbot.waitSignal(app.context.taste_changed, timeout=60_000):
        app.click(unwanted)
        app.click(wanted)
    app.settle()
    assert app.states() == expected, "retraining must move no highlight"
    assert app.marks().decisions == {
        app.photo_id(unwanted): Decision.REJECT,
        app.photo_id(wanted): Decision.KEEP,
    }

    app.restart()
    assert app.states() == expected
    assert app.model.position == wanted

    app.push("Done")
    assert app.states().count(State.KEPT) == 2
    assert len(app.marks().decisions) == 10
    assert app.window.sidebar.collections.item(0).text() == "Album, 10 photos · Reviewed"

    archive = album.with_name("Archive")
    archive.mkdir()
    app.push("Export…")
    app.push("Choose…")
    app.pick_folder(archive)
    app.push("Export", app.dialog())
    kept = [
        name for name, state in zip(app.names(), app.states(), strict=True) if state is State.KEPT
    ]
    assert {path.name: path.read_bytes() for path in archive.glob("data/2024/Album/*.jpg")} == {
        name: (album / name).read_bytes() for name in kept
    }
    assert app.window.sidebar.collections.item(0).text() == "Album, 10 photos · Archived"
