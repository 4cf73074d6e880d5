import sqlite3

import pytest

from core.errors import KeepsakeError
from core.store import schema
from core.store.marks import Decision, Field
from core.store.revisions import Revision


def keep(store, photo_id):
    revision = Revision(photo_id, Field.DECISION, Decision.KEEP)
    store.revisions.record(store.profiles.ensure(None), "Keep", [revision])


def kept(store):
    return set(store.revisions.marks(store.profiles.ensure(None)).decisions)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 100,
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:20_000] + b"\xff" * 20_000 + data[40_000:],
    ],
    ids=["overwritten", "emptied", "truncated", "bad pages"],
)
def test_a_damaged_library_is_set_aside_and_restored(store, open_store, damage):
    keep(store, 1)
    store.close()
    path = store.database.path
    damaged = damage(path.read_bytes())
    path.write_bytes(damaged)

    store, [notice] = open_store()

    assert kept(store) == {1}
    [aside] = path.parent.glob("library.damaged-*.sqlite")
    assert aside.read_bytes() == damaged
    assert aside.name in notice
    assert "restored from the backup" in notice
    assert open_store()[1] == []


def test_a_damaged_backup_gives_way_to_an_older_one(store, open_store):
    for photo_id in (1, 2):
        keep(store, photo_id)
        store.back_up()
    store.close()
    for path in (store.database.path, max((store.folder / "backups").iterdir())):
        path.write_bytes(b"rubbish" * 1000)
    assert kept(open_store()[0]) == {1}


def test_backups_roll_but_keep_earlier_days(store):
    backups = store.folder / "backups"
    backups.mkdir()
    for day in range(10, 20):
        for hour in (10, 11):
            (backups / f"library-202001{day}-{hour}0000-000000.sqlite").touch()
    for photo_id in range(5):
        keep(store, photo_id)
        store.back_up()
    names = sorted(path.name for path in backups.iterdir())
    assert names[:-3] == [f"library-202001{day}-110000-000000.sqlite" for day in range(14, 20)]


def test_a_newer_library_is_refused_untouched(store, open_store):
    store.database.execute("PRAGMA user_version = 99")
    store.close()
    before = store.database.path.read_bytes()
    with pytest.raises(KeepsakeError, match="newer Keepsake"):
        open_store()
    assert store.database.path.read_bytes() == before


def test_an_upgrade_is_backed_up_first_and_is_all_or_nothing(store, open_store, monkeypatch):
    keep(store, 1)
    store.close()
    released = schema.LIBRARY
    broken = schema.Migration("broken", "DELETE FROM marks; SELECT nonsense();")
    monkeypatch.setattr(schema, "LIBRARY", (*released, broken))
    with pytest.raises(sqlite3.OperationalError):
        open_store()
    assert len(list((store.folder / "backups").iterdir())) == 2

    sound = schema.Migration("notes", "ALTER TABLE marks ADD COLUMN note TEXT;")
    monkeypatch.setattr(schema, "LIBRARY", (*released, sound))
    store, notices = open_store()
    assert (store.database.version(), kept(store), notices) == (len(released) + 1, {1}, [])


def test_a_damaged_index_or_cache_costs_no_decision(store, open_store):
    keep(store, 1)
    store.close()
    for path in (store.folder / "index.sqlite", store.cache / "thumbnails.sqlite"):
        path.write_bytes(b"rubbish" * 1000)
    store, [notice] = open_store()
    assert "decisions are safe" in notice
    assert kept(store) == {1}
    store.thumbnails.put({1: b"jpeg"})
    assert store.thumbnails.get(1) == b"jpeg"
