"""On a library of six kinds, each made of a real photo's embedding with noise added."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from core.curation.cache import Cache
from core.curation.taste_file import import_taste, write_taste
from core.curation.training import gather
from core.errors import KeepsakeError
from core.library import Library
from core.photos.records import Metadata, SourceFile
from core.search import lda
from core.search.records import Answer, Query, Stance
from core.search.topics import TopicModel, Topics
from core.store.findings import Finding
from core.store.photos import PhotoFile
from core.vision.models import ENCODER_VERSION
from core.vision.records import Analysis, Quality

KINDS = ("cat", "coffee", "rocket", "motorcycle", "temple", "flower")
EACH = 16


class Crowd:
    def __init__(self, photos):
        self.library, self.kind = photos.library, {}
        self._real = self.library.store.photos.table_of(photos.id[kind] for kind in KINDS)
        self._random = np.random.default_rng(0)
        for collection in self.library.store.collections.all():
            self.library.remove(collection)
        for kind in KINDS:
            self.add(kind, EACH)

    def add(self, kind, count, keywords=()):
        row, findings = KINDS.index(kind), []
        for _ in range(count):
            photo_id = int(self._random.integers(2**62))
            vector = self._real.embedding[row] + self._random.normal(0, 0.012, 768)
            source = SourceFile(f"/photos/{photo_id}.jpg", 1, 1)
            file = PhotoFile(
                photo_id, source, f"{photo_id:064x}", (), 4, 3, Metadata(keywords=keywords)
            )
            quality = Quality(*self._real.quality[row])
            analysis = Analysis(
                vector / np.linalg.norm(vector), self._real.style[row], quality, (), photo_id
            )
            findings.append(Finding(file, b"", analysis))
            self.kind[photo_id] = kind
        self.library.store.findings.add(findings, ENCODER_VERSION)
        return [each.file.photo_id for each in findings]

    def some(self, kind, count=6):
        return [photo_id for photo_id, own in self.kind.items() if own == kind][:count]

    def become(self, name, *liked):
        self.library.switch_profile(self.library.store.profiles.ensure(name))
        self.library.curator.decide([each for kind in liked for each in self.some(kind)], True)

    def search(self, text="", **options):
        return self.library.searcher.search(Query(text, collapse=False, **options))

    def first(self, text, count=10, **options):
        return {self.kind[each] for each in self.search(text, limit=count, **options).photo_ids}

    def interest(self, kind):
        return next(
            each for each in self.library.searcher.interests() if self.kind[each.cover] == kind
        )


@pytest.fixture
def crowd(photos):
    return Crowd(photos)


BROAD = "a rocket or a motorcycle"


def test_one_query_gives_two_profiles_different_pages_and_says_why(crowd):
    for kind in ("rocket", "motorcycle"):
        crowd.become(kind, kind, "cat")
        assert crowd.first(BROAD) == {kind}
    [plain] = crowd.first(BROAD, 1, personal=0)
    [other] = {"rocket", "motorcycle"} - {plain}
    crowd.become(other)
    results = crowd.search(BROAD, limit=40)
    assert results.lifted_by[results.photo_ids[0]] == crowd.interest(other).name
    assert not crowd.search(BROAD, limit=40, personal=0).lifted_by
    crowd.become(plain)
    assert {crowd.kind[each] for each in crowd.search(BROAD, limit=40).lifted_by} <= {plain}
    assert len(crowd.search(BROAD, limit=40).lifted_by) < EACH / 2


def test_an_interest_is_not_named_on_a_photo_that_its_name_does_not_fit(crowd):
    [plain] = crowd.first(BROAD, 1, personal=0)
    [other] = {"rocket", "motorcycle"} - {plain}
    crowd.become("Ada", other)
    crowd.library.searcher.interests()
    cache = Cache(crowd.library.store)
    topics = cache.read(Topics)
    cache.write(replace(topics, subjects=np.full(len(topics), "a dog")))
    crowd.become("Ada")
    assert set(crowd.search(BROAD, limit=40).lifted_by.values()) == {""}


def test_interests_leave_a_specific_query_alone_and_add_no_matches(crowd):
    crowd.become("Ada", "cat", "motorcycle")
    for text in ("coffee", "a rocket", "Blume"):
        assert (
            crowd.search(text, limit=EACH).photo_ids
            == crowd.search(text, limit=EACH, personal=0).photo_ids
        )
    assert set(crowd.search(BROAD).photo_ids) == set(crowd.search(BROAD, personal=0).photo_ids)
    assert not crowd.search("giraffe")


def test_for_you_takes_turns_among_interests_and_leaves_out_rejects(crowd):
    crowd.become("Ada", "cat", "temple")
    rejected = crowd.some("cat", EACH)[-1]
    crowd.library.curator.decide([rejected], False)
    results = crowd.search()
    assert results.answer is Answer.FOR_YOU
    assert (
        crowd.first("", 8) == {crowd.kind[each] for each in results.photo_ids} == {"cat", "temple"}
    )
    assert rejected not in results.photo_ids
    assert crowd.search(personal=0).answer is Answer.NEWEST


def test_stars_and_opened_results_teach_and_history_can_be_cleared(crowd):
    searcher = crowd.library.searcher
    for photo_id in crowd.some("flower", EACH):
        searcher.note_opened(photo_id)
    assert crowd.first("") == {"flower"}
    searcher.clear_history()
    assert crowd.search().answer is Answer.NEWEST
    crowd.library.curator.rate(crowd.some("coffee", EACH), 3)
    assert crowd.first("") == {"coffee"}


def test_interests_are_named_and_can_be_browsed_boosted_and_muted(crowd):
    crowd.become("Ada", "cat")
    searcher, cats, coffee = crowd.library.searcher, crowd.interest("cat"), crowd.interest("coffee")
    assert searcher.interests()[0].name == "Cat"
    assert sorted(crowd.search(interest="cat").photo_ids) == sorted(crowd.some("cat", EACH))
    searcher.set_stance(coffee.name, Stance.BOOSTED)
    searcher.set_stance(cats.name, Stance.MUTED)
    assert {crowd.kind[each] for each in crowd.search().photo_ids} == {"coffee"}
    assert searcher.interests()[-1].stance is Stance.MUTED
    assert crowd.first("cat") == {"cat"}
    searcher.set_stance(cats.name, Stance.NORMAL)
    assert crowd.interest("cat").weight == cats.weight
    with pytest.raises(KeepsakeError, match="no interest called"):
        searcher.set_stance("Philately", Stance.MUTED)


def test_a_mute_follows_its_topic_when_that_is_renamed(crowd):
    library = crowd.library
    library.searcher.set_stance("Cat", Stance.MUTED)
    topics = Cache(library.store).read(Topics)
    renamed = np.where(topics.subjects == "a cat", "a kitten", topics.subjects)
    Cache(library.store).write(replace(topics, subjects=renamed))
    library.switch_profile(library.profile)
    assert (crowd.interest("cat").name, crowd.interest("cat").stance) == ("Kitten", Stance.MUTED)


def test_an_imported_taste_is_a_similar_user(crowd, tmp_path):
    library = crowd.library
    crowd.become("Friend", "cat", "flower")
    library.curator.decide(crowd.some("rocket"), False)
    write_taste(gather(library.store, library.profile)[0], tmp_path / "friend.keepsake-taste")
    friend = library.profile
    crowd.become("Ada", "cat")
    with_profile = crowd.interest("flower").weight
    library.store.profiles.delete(friend)
    assert crowd.interest("flower").weight == 0 < with_profile
    import_taste(library.store, tmp_path / "friend.keepsake-taste")
    assert crowd.interest("rocket").weight == 0 < crowd.interest("flower").weight


def test_new_photos_are_folded_in_until_there_are_many(crowd):
    cache = Cache(crowd.library.store)
    crowd.library.searcher.interests()
    fitted = cache.read(Topics).word_chances
    new = crowd.add("cat", 5)
    assert set(new) < set(crowd.search(interest="Cat").photo_ids)
    assert np.array_equal(cache.read(Topics).word_chances, fitted)
    crowd.add("flower", 50)
    crowd.library.searcher.interests()
    assert cache.read(Topics).fitted_size == len(crowd.kind)


def test_keywords_are_in_the_vocabulary(crowd):
    crowd.add("cat", 12, keywords=("Tiddles",))
    assert "tiddles" in crowd.interest("cat").tags


def test_a_lost_or_damaged_cache_changes_nothing(crowd):
    crowd.become("Ada", "rocket")
    library, before = crowd.library, crowd.search(BROAD, limit=50).photo_ids
    folder = library.store.cache / "derived"
    for spoil in (
        lambda: [f.write_bytes(b"PK") for f in folder.iterdir()],
        lambda: shutil.rmtree(folder),
    ):
        spoil()
        with Library(library.store.folder, "Ada", library.models) as again:
            assert again.searcher.search(Query(BROAD, limit=50)).photo_ids == before


def test_a_search_that_will_not_wait_is_neutral_until_the_background_fit_is_done(crowd):
    crowd.become("Ada", "rocket")
    searcher = crowd.library.searcher
    assert searcher.search(Query(), wait=False).answer is Answer.NEWEST
    searcher.refresh()
    assert searcher.search(Query(), wait=False).answer is Answer.FOR_YOU


def test_the_fit_depends_on_the_seed_alone(crowd):
    table = crowd.library.store.photos.table()
    here = TopicModel.fit(table, {})
    backwards = table.take(np.arange(len(table))[::-1])
    apart = TopicModel.fit(backwards, {}, sampler=lda.count_words_apart)
    assert np.array_equal(here.word_chances, apart.word_chances)
    assert not np.array_equal(here.word_chances, TopicModel.fit(table, {}, seed=1).word_chances)


@pytest.mark.parametrize("count", [1, 2, 3, 12])
def test_the_smallest_libraries_have_topics(photos, count):
    table = photos.library.store.photos.table().take(np.arange(count))
    topics = Topics.of(TopicModel.fit(table, {}), table, {})
    assert topics.sizes.sum() == pytest.approx(count, abs=0.01)
