import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from core.curation import frames, layout, training
from core.curation.amount import Amount
from core.curation.features import features_of
from core.curation.parallel import unthreaded_algebra
from core.curation.portrait import portray
from core.curation.taste_file import import_taste, imported_keeps, write_taste
from core.curation.training import gather
from core.curation.verdicts import own_keeps
from core.errors import KeepsakeError
from core.library import Library
from core.store.tastes import Tastes
from tests import pictures

LIVELY, STILL = ["cat", "rocket", "motorcycle"], ["coffee", "flower", "temple"]


def names(review, flags):
    return {Path(review.table.paths[row]).stem for row in np.flatnonzero(flags)}


def row(review, name):
    return [Path(path).stem for path in review.table.paths].index(name)


def ids(review, *stems):
    return [int(review.table.ids[row(review, stem)]) for stem in stems]


def reasons(review, name):
    return {reason.text: reason for reason in review.reasons(row(review, name))}


def switch(library, name):
    library.switch_profile(library.store.profiles.ensure(name))
    return library.curator


def test_good_frames_originals_and_memories_come_first(scanned):
    review = scanned.curator.suggest(scanned.named["Day"], Amount.parse("6"))
    assert names(review, review.keep) == {"good", "cat", "coffee", "rocket", "motorcycle", "flower"}
    assert names(review, review.burst == review.burst[row(review, "good")]) == {
        *("good", "blurred", "dark", "blown")
    }
    assert "good" in names(review, review.resized(Amount.parse("2")).keep)
    assert names(review, review.blurry) == {"blurred"}
    assert names(review, review.screenshots) == {"receipt"}
    assert "a picture of people" in reasons(review, "good")
    assert "another frame is sharper" in reasons(review, "blurred")
    assert "another frame is better lit" in reasons(review, "dark")
    assert "another frame is less washed out" in reasons(review, "blown")
    assert "a screenshot or document" in reasons(review, "receipt")
    copy = reasons(review, "forwarded")["a lesser copy of another photo"]
    assert list(copy.examples) == ids(review, "flower")
    assert 0 < review.check.sum() < 4


def test_a_panorama_is_not_thinned(scanned):
    review = scanned.curator.open(scanned.named["Sweep"])
    assert review.series.tolist() == [0] * 4
    assert review.burst.tolist() == [-1] * 4


def test_opposite_profiles_get_opposite_suggestions(scanned):
    for profile, liked in (("One", LIVELY), ("Other", STILL)):
        curator = switch(scanned, profile)
        first = curator.open(scanned.named["First"])
        curator.confirm(first, ids(first, *liked))
    for profile, liked in (("One", LIVELY), ("Other", STILL)):
        second = switch(scanned, profile).suggest(scanned.named["Second"], Amount.parse("3"))
        assert names(second, second.keep) == set(liked)
    examples = reasons(second, "coffee")["like photos you kept"].examples
    assert examples[0] == ids(first, "coffee")[0]


@pytest.mark.parametrize("keep", [True, False])
def test_one_toggle_moves_the_next_collection(scanned, keep):
    curator = scanned.curator
    first, before = (curator.open(scanned.named[name]) for name in ("First", "Second"))
    target = before.best_first[-1 if keep else 0]
    curator.decide(ids(first, Path(before.table.paths[target]).stem), keep, first)
    after = curator.suggest(scanned.named["Second"])
    assert after.best_first.tolist().index(target) != before.best_first.tolist().index(target)


def test_a_large_library_is_sampled_around_decisions_by_hand(scanned, monkeypatch):
    monkeypatch.setattr(training, "_MOST_READ", 4)
    monkeypatch.setattr(training, "_RUN", 2)
    for name in ("First", "Second"):
        review = scanned.curator.open(scanned.named[name])
        scanned.curator.confirm(review)
    scanned.curator.decide(ids(review, "temple"), True)
    lessons, _ = gather(scanned.store, scanned.profile)
    assert len(lessons) <= 4
    assert ids(review, "temple")[0] in lessons.ids


def test_three_stars_teach_but_are_never_called_kept(scanned):
    curator = scanned.curator
    first = curator.open(scanned.named["First"])
    curator.rate(ids(first, "coffee"), 3)
    curator.decide(ids(first, "cat", "rocket"), False)
    second = curator.suggest(scanned.named["Second"])
    assert "suits your choices so far" in reasons(second, "coffee")
    assert portray(scanned.store, scanned.profile).kept == 0


def test_a_suggestion_is_no_label(scanned):
    scanned.curator.suggest(scanned.named["Day"])
    assert len(gather(scanned.store, scanned.profile)[0]) == 0
    assert own_keeps(scanned.store, scanned.profile) == []


def test_a_toggle_moves_nothing_else_even_after_retraining_and_a_restart(scanned):
    curator, day = scanned.curator, scanned.named["Day"]
    before = curator.resize(curator.open(day), Amount.parse("3"))
    assert not curator.has_better_suggestions(before)
    review = before.with_change(curator.decide(ids(before, "receipt"), True, before))
    assert names(review, review.keep) == names(before, before.keep) | {"receipt"}
    curator.retrain()
    assert curator.has_better_suggestions(review)
    with Library(scanned.store.folder, models=scanned.models) as restarted:
        again = restarted.curator.open(day)
        assert (again.amount, again.keep.tolist()) == (review.amount, review.keep.tolist())
        assert again.all_reasons() == review.all_reasons()
        assert again.with_change(restarted.curator.undo()).keep.tolist() == before.keep.tolist()


def test_choosing_another_frame_is_no_dislike_of_the_scene(scanned):
    curator = scanned.curator
    review = curator.suggest(scanned.named["Day"], Amount.parse("6"))
    review = review.with_change(curator.choose_frame(review, *ids(review, "dark")))
    assert names(review, review.keep & (review.burst == review.burst[row(review, "dark")])) == {
        "dark"
    }
    assert review.leads[row(review, "dark")]
    lessons, preferences = gather(scanned.store, scanned.profile)
    assert (lessons.target.tolist(), len(preferences)) == ([1], 1)


def test_splits_and_merges_are_remembered(scanned):
    curator, day = scanned.curator, scanned.named["Day"]
    review = curator.open(day)
    review = review.with_change(curator.split(review, ids(review, "dark")))
    review = review.with_change(curator.merge(review, ids(review, "cat", "flower")))
    for shown in (review, curator.suggest(day)):
        assert shown.burst[row(shown, "dark")] == -1
        together = shown.burst == shown.burst[row(shown, "cat")]
        assert names(shown, together) == {"cat", "flower", "forwarded"}


def test_confirming_exactly_these_overrules_stars_and_can_be_reopened(scanned):
    curator = scanned.curator
    review = curator.open(scanned.named["First"])
    review = review.with_change(curator.rate(ids(review, "cat"), 5, review))
    review = review.with_change(curator.confirm(review, ids(review, "coffee")))
    assert names(review, curator.resize(review, Amount.parse("5")).keep) == {"coffee"}
    assert own_keeps(scanned.store, scanned.profile) == ids(review, "coffee")
    review = review.with_change(curator.reopen(review))
    assert curator.resize(review, Amount.parse("3")).keep.sum() == 3


def test_stars_in_files_teach_and_new_photos_move_no_highlight(scanned, tmp_path):
    folder = shutil.copytree(scanned.named["First"].roots[0], tmp_path / "Rated")
    plain = scanned.curator.suggest(scanned.named["Second"], Amount.parse("1"))
    worst = Path(plain.table.paths[plain.best_first[-1]]).stem
    (folder / f"{worst}.xmp").write_text(
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-'
        'syntax-ns#"><rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:Rating="5"/>'
        "</rdf:RDF></x:xmpmeta>"
    )
    [rated] = scanned.add([folder])
    scanned.scan(rated)
    before = scanned.curator.suggest(rated, Amount.parse("50%"))
    assert "5 stars in the file" in reasons(before, worst)
    taught = scanned.curator.suggest(scanned.named["Second"])
    assert taught.score[row(taught, worst)] > plain.score[row(plain, worst)] + 0.05

    for name in ("coins", "galaxies"):
        pictures.save(pictures.real(name), folder / f"{name}.jpg")
    scanned.scan(rated)
    after = scanned.curator.open(rated)
    assert names(after, after.keep) - {"coins", "galaxies"} == names(before, before.keep)
    assert after.keep.sum() == 4


@pytest.mark.parametrize("count", [0, 1])
def test_a_collection_of_none_or_one(scanned, count):
    root = scanned.named["First"].roots[0] + ("/cat.jpg" if count else "/none")
    collection = scanned.store.collections.ensure("Few", [str(Path(root))])
    for review in (scanned.curator.suggest(collection), scanned.curator.open(collection)):
        assert review.keep.sum() == len(review.all_reasons()) == len(review.events) == count


def test_suggesting_loads_no_heavy_library(scanned):
    script = (
        "import sys, pathlib; from core.library import Library; "
        "library = Library(pathlib.Path(sys.argv[1])); "
        "[library.curator.suggest(each) for each in library.store.collections.all()]; "
        "print(sorted({'sklearn', 'scipy', 'cv2', 'onnxruntime'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", script, scanned.store.folder]
    assert subprocess.check_output(command, text=True).strip() == "[]"


def test_a_taste_file_carries_a_taste_and_nothing_that_names_a_photo(scanned, tmp_path):
    store, curator, file = scanned.store, scanned.curator, tmp_path / "mine.keepsake-taste"
    with pytest.raises(KeepsakeError, match="no taste to export"):
        write_taste(gather(store, scanned.profile)[0], file)
    first = curator.open(scanned.named["First"])
    curator.confirm(first, ids(first, *LIVELY))
    assert write_taste(gather(store, scanned.profile)[0], file) == 6
    with np.load(file, allow_pickle=False) as content:
        assert set(content) == {
            *("format", "encoder", "embedding", "style", "measure_names", "measures"),
            *("target", "weight"),
        }

    def lead():
        second = curator.suggest(scanned.named["Second"])
        lively, still = ([second.score[row(second, n)] for n in each] for each in (LIVELY, STILL))
        return np.mean(lively) - np.mean(still)

    store.profiles.reset(scanned.profile)
    alone = lead()
    assert import_taste(store, file).name == "mine"
    assert [len(keeps) for keeps in imported_keeps(store)] == [3]
    assert lead() > alone + 0.01
    Tastes(store.database).remove("mine")
    assert lead() == pytest.approx(alone)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 99}, "newer Keepsake"),
        ({"encoder": "other"}, "another picture model"),
        ({"target": np.array([np.nan])}, "damaged"),
        ({"embedding": np.zeros((1, 5))}, "damaged"),
        ({"weight": np.array([{}], object)}, "damaged"),
        (None, "not a Keepsake taste file"),
    ],
)
def test_a_bad_taste_file_is_refused(scanned, tmp_path, change, message):
    file = tmp_path / "taste.npz"
    scanned.curator.decide(scanned.store.photos.ids(scanned.named["First"].roots)[:1], True)
    write_taste(gather(scanned.store, scanned.profile)[0], file)
    if change:
        with np.load(file) as content:
            arrays = {**content, **change}
        np.savez(file, **arrays)
    else:
        file.write_bytes(file.read_bytes()[:900])
    with pytest.raises(KeepsakeError, match=message):
        import_taste(scanned.store, file)
    assert Tastes(scanned.store.database).all() == []


def test_the_portrait_names_what_is_kept_and_tracks_agreement(scanned):
    curator = scanned.curator
    shown = []
    for name in ("First", "Second"):
        review = curator.suggest(scanned.named[name], Amount.parse("1"))
        shown.append(names(review, review.keep) == {"cat"})
        curator.confirm(review, ids(review, "cat"))
    portrait = portray(scanned.store, scanned.profile)
    [cats] = portrait.more
    assert (cats.name in ("Cat", "Animals"), cats.kept, cats.seen) == (True, 2, 2)
    assert [(each.collection, each.share) for each in portrait.agreements] == [
        ("First", shown[0]),
        ("Second", 1),
    ]


def test_a_review_holds_no_vectors_yet_ranks_as_if_it_did(scanned):
    day = scanned.named["Day"]
    review = scanned.curator.suggest(day)
    assert review.table.embedding.size == review.table.style.size == 0
    table = scanned.store.photos.table(day.roots)
    taste = training.Trainer(scanned.store, scanned.profile).newest().taste
    with unthreaded_algebra():  # as in ranking: threads change a product's last bit
        whole = taste.score(features_of(table, review.layout.grouping))
    assert np.array_equal(review.ranking.parts, whole.parts)


def test_groups_are_found_again_only_after_a_scan_changes_something(library, album, monkeypatch):
    [collection] = library.add([album])
    library.scan(collection)
    first = layout.read_layout(library.store, collection.roots)
    with monkeypatch.context() as patch:
        patch.delattr(layout, "group")
        again = layout.read_layout(library.store, collection.roots)
    assert np.array_equal(again.found.event, first.found.event)
    assert np.array_equal(again.burst, first.burst)
    with Image.open(next(album.glob("cat.*"))) as cat:
        cat.reduce(2).save(album / "forwarded.jpg")
    library.scan(collection)
    assert layout.read_layout(library.store, collection.roots).found.bursts.lesser_copy.sum() == 1


def test_one_dark_frame_chosen_does_not_put_dark_frames_first_but_many_do(scanned):
    day = scanned.named["Day"]
    review = scanned.curator.suggest(day)
    scanned.curator.decide(ids(review, "dark"), True, review)
    review = scanned.curator.suggest(day)
    assert review.frames(row(review, "dark"))[0] == row(review, "good")
    assert "another frame is kept" in reasons(review, "good")
    _, [preference] = gather(scanned.store, scanned.profile)
    assert preference @ frames.learn_weights(np.tile(preference, (12, 1))) > 0
