"""What is asked of a search, and what it answers."""

from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum

from core.store.table import PhotoTable, Rows
from core.vision.records import Floats

DEFAULT_PERSONAL = 0.7


@dataclass(frozen=True, slots=True)
class Filters:
    roots: tuple[str, ...] | None = None  # a collection's, or any folders
    since: date | None = None
    until: date | None = None  # inclusive
    place: str = ""  # words of a town, region or country
    people: bool | None = None
    keepers: bool = False
    stars: int = 0  # at least


@dataclass(frozen=True, eq=False)
class Query:
    """With no text, example, interest or filter, it asks for "For you"."""

    text: str = ""
    example: Floats | None = None  # from `Searcher.example_of`
    interest: str | None = None  # the name of an interest to stay within
    filters: Filters = field(default_factory=Filters)
    personal: float = DEFAULT_PERSONAL  # from 0, neutral, to 1
    limit: int | None = None  # exactly the best so many, however weak, with bursts left open
    collapse: bool = True


class Answer(StrEnum):
    MATCHES = "matches"
    FOR_YOU = "for you"
    NEWEST = "newest"
    EMPTY_LIBRARY = "empty library"


@dataclass(frozen=True, eq=False)
class Results:
    """Best first. A burst appears once, in the place of the frame that matches best."""

    answer: Answer
    library: PhotoTable  # every photo that could have been found
    rows: Rows  # of `library`
    scores: Floats
    # By photo id: an interest's name, or "" where that name would not describe the photo.
    lifted_by: dict[int, str] = field(default_factory=dict)
    behind: dict[int, list[int]] = field(default_factory=dict)  # its other frames, by photo id

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def photo_ids(self) -> list[int]:
        return self.first_ids(len(self))

    def first_ids(self, count: int) -> list[int]:
        return list(self.library.ids[self.rows[:count]].tolist())

    def with_frames(self, count: int) -> list[int]:
        """The ids of the first results, each followed by the other frames of its burst."""
        fronts = self.first_ids(count)
        return [each for front in fronts for each in (front, *self.behind.get(front, ()))]


class Stance(StrEnum):
    NORMAL = "normal"
    BOOSTED = "boosted"
    MUTED = "muted"


@dataclass(frozen=True, slots=True)
class Interest:
    """The topics that share a name, as one profile sees them."""

    name: str
    cover: int  # a photo id
    photos: int
    weight: float  # 0 where the profile has shown no interest, and 1 for its strongest
    stance: Stance
    tags: tuple[str, ...]  # the keywords and folder names that go with it most
