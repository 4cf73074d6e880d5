from core.curation.amount import Amount
from core.curation.verdicts import own_keeps
from core.library import Library
from core.store.marks import Decision
from tests.core.archive.shelf import (
    PHOTOS,
    catalogue,
    contents,
    counts,
)


def test_a_new_library_gets_the_decisions_once_and_no_label_from_a_suggestion(
    shelf, tmp_path, models
):
    chosen, suggested = shelf.id("edited.jpg"), shelf.id("undated.png")
    shelf.curator.decide([suggested], None)
    shelf.curator.rate([chosen], 3)
    shelf.curator.set_keywords({chosen: ("Gran",)})
    shelf.curator.suggest(shelf.collection, Amount(100, is_percent=True))
    assert counts(shelf.export()) == (PHOTOS, 0, 0)
    before = contents(shelf.out)

    with Library(tmp_path / "new library", models=models) as library:
        [collection] = library.add([shelf.out])
        report = library.scan(collection)
        assert report.photos == PHOTOS
        assert not [each for each in report.skipped if "/data/" in each.path]
        marks = library.store.revisions.marks(library.profile)
        assert list(marks.decisions.values()) == [Decision.KEEP] * (PHOTOS - 1)
        assert (marks.stars, marks.keywords) == ({chosen: 3}, {chosen: ("Gran",)})
        assert library.curator.open(collection).keep.all()
        assert suggested not in own_keeps(library.store, library.profile)

        archiver = library.archiver
        assert counts(archiver.export(archiver.keepers_of([collection]), shelf.out)) == (
            0,
            PHOTOS,
            0,
        )
        assert len(archiver.write_picks([collection]).failed) == PHOTOS - 1
        assert contents(shelf.out) == before

        library.curator.undo()
        assert archiver.restore_decisions(collection) == 0
        assert library.store.revisions.marks(library.profile).decisions == {}


def test_what_the_profile_has_marked_wins(shelf):
    shelf.export()
    shelf.curator.decide([shelf.id("placed.jpg")], False)
    [collection] = shelf.library.add([shelf.out / "data"])
    shelf.library.scan(collection)
    assert shelf.archiver.restore_decisions(collection) == 0
    assert shelf.archiver.restore_decisions(shelf.collection) == 0
    marks = shelf.library.store.revisions.marks(shelf.library.profile)
    assert marks.decisions[shelf.id("placed.jpg")] is Decision.REJECT


def test_another_person_can_extend_an_archive_without_wiping_it(shelf):
    shelf.curator.rate([shelf.id("placed.jpg")], 2)
    shelf.export()
    before = catalogue(shelf.out)
    shelf.library.switch_profile(shelf.library.store.profiles.ensure("Second"))
    archiver = shelf.library.archiver
    archiver.export(archiver.photos([shelf.id("placed.jpg")]), shelf.out)
    assert catalogue(shelf.out) == before
