import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.errors import KeepsakeError
from core.store.marks import Decision, Field
from core.store.revisions import Revision

BIG_ID = 2**63 - 5


def decide(store, profile, decision, *photo_ids, **options):
    revisions = [Revision(each, Field.DECISION, decision, False) for each in photo_ids]
    return store.revisions.record(profile, str(decision), revisions, **options)


def test_marks_of_each_kind_come_back_after_a_restart(store, open_store):
    me = store.profiles.ensure(None)
    words = ("'); DROP TABLE marks; --", "café\n☕")
    store.revisions.record(
        me,
        "Edit",
        [
            Revision(BIG_ID, Field.DECISION, Decision.KEEP),
            Revision(BIG_ID, Field.STARS, 0),
            Revision(BIG_ID, Field.KEYWORDS, words),
            Revision(7, Field.STACK, BIG_ID),
        ],
    )
    revisions = open_store()[0].revisions
    marks = revisions.marks(me)
    assert marks.decisions == {BIG_ID: Decision.KEEP}
    assert (marks.stars, marks.keywords) == ({BIG_ID: 0}, {BIG_ID: words})
    assert marks.stacks == {7: BIG_ID}
    assert revisions.marks(me, [7]).decisions == {}


def test_undo_takes_back_a_bulk_change_as_one_step_even_after_a_restart(store, open_store):
    me = store.profiles.ensure(None)
    decide(store, me, Decision.KEEP, 1)
    decide(store, me, Decision.REJECT, 1, 2, 3)
    revisions = open_store()[0].revisions
    assert revisions.undo(me).photo_ids == [1, 2, 3]
    assert revisions.marks(me).decisions == {1: Decision.KEEP}
    assert revisions.next_labels(me) == ("keep", "reject")
    revisions.redo(me)
    assert revisions.marks(me).decisions == dict.fromkeys([1, 2, 3], Decision.REJECT)
    assert revisions.redo(me) is None


def test_a_new_action_ends_redo_but_the_log_forgets_nothing(store):
    me = store.profiles.ensure(None)
    decide(store, me, Decision.KEEP, 1)
    store.revisions.undo(me)
    decide(store, me, Decision.REJECT, 2)
    assert store.revisions.redo(me) is None
    log = store.database.rows("SELECT cause, photo_id, value, suggested FROM revisions")
    assert log == [("do", 1, "keep", 0), ("undo", 1, None, 0), ("do", 2, "reject", 0)]
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        store.database.execute("UPDATE revisions SET value = 'keep'")


def test_undoing_done_reopens_the_review(store):
    me = store.profiles.ensure(None)
    trip = store.collections.ensure("Trip", ["/trip"])
    decide(store, me, Decision.CONFIRMED_KEEP, 1, collection_id=trip.id, ends_review=True)
    [review] = store.revisions.finished_reviews(me)
    assert (review.photo_ids, review.kept, review.suggested) == ([1], [True], [False])
    assert store.revisions.reviewed_collections(me) == {trip.id}
    store.revisions.undo(me)
    assert store.revisions.reviewed_collections(me) == set()


def test_profiles_are_apart_and_reset_or_deleted_alone(store):
    first, second, third = map(store.profiles.create, ("First", "Second", "Third"))
    for profile in (first, second, third):
        decide(store, profile, Decision.KEEP, profile.id)
    store.profiles.reset(second)
    store.profiles.delete(third)
    assert store.profiles.all() == [first, second]
    assert store.revisions.marks(second).decisions == {}
    assert store.revisions.undo(second) is None
    assert store.database.rows("SELECT photo_id FROM revisions") == [(first.id,)]


def test_profile_names_ignore_case_spacing_and_accent_encoding(store):
    profile = store.profiles.ensure("Café crew")
    assert store.profiles.ensure(" CAFE\u0301  crew") == profile
    with pytest.raises(KeepsakeError, match="already"):
        store.profiles.create("café CREW")
    with pytest.raises(KeepsakeError, match="characters"):
        store.profiles.ensure("  ")
    with pytest.raises(KeepsakeError, match="only profile"):
        store.profiles.delete(profile)
    assert store.profiles.rename(profile, "CAFÉ CREW").name == "CAFÉ CREW"


def test_writers_on_many_threads_lose_nothing(store):
    me = store.profiles.ensure(None)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda each: decide(store, me, Decision.KEEP, each), range(40)))
    assert set(store.revisions.marks(me).decisions) == set(range(40))


def test_a_reopened_review_is_not_finished(store):
    profile, revisions = store.profiles.ensure(None), store.revisions
    trip = store.collections.ensure("Trip", ["/trip"]).id

    def is_reviewed_after(value, photo_id=1, **options):
        revision = Revision(photo_id, Field.DECISION, value)
        revisions.record(profile, "Step", [revision], trip, **options)
        return revisions.reviewed_collections(profile) == {trip}

    assert is_reviewed_after(Decision.CONFIRMED_KEEP, ends_review=True)
    assert is_reviewed_after(Decision.KEEP, photo_id=2)
    assert is_reviewed_after(None, photo_id=2)
    assert not is_reviewed_after(None)
    revisions.undo(profile)
    assert revisions.reviewed_collections(profile) == {trip}
    assert not is_reviewed_after(None)
    assert is_reviewed_after(Decision.CONFIRMED_REJECT, ends_review=True)
