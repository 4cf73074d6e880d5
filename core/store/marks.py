"""What a profile has said about photos."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeVar

T = TypeVar("T")


class Decision(StrEnum):
    KEEP = "keep"
    REJECT = "reject"
    # Left as suggested when the user ended the review.
    CONFIRMED_KEEP = "confirmed keep"
    CONFIRMED_REJECT = "confirmed reject"

    @property
    def keeps(self) -> bool:
        return self in KEEPING

    @property
    def by_hand(self) -> bool:
        return self in _BY_HAND


# Looking up an enum's member is slow enough to show over 100,000 photos.
KEEPING = frozenset((Decision.KEEP, Decision.CONFIRMED_KEEP))
_BY_HAND = frozenset((Decision.KEEP, Decision.REJECT))
_DECISIONS: dict[object, Decision] = {each.value: each for each in Decision}


class Field(StrEnum):
    DECISION = "decision"
    STARS = "stars"  # 0 to 5, in place of the file's own rating
    KEYWORDS = "keywords"  # in place of the file's own
    STACK = "stack"  # photos that share a number are one stack, whatever analysis says


# None takes the mark away.
Value = Decision | int | tuple[str, ...] | None
Stored = str | int | None


def to_stored(value: Value) -> Stored:
    if isinstance(value, Decision):
        return str(value)
    return json.dumps(value) if isinstance(value, tuple) else value


@dataclass(frozen=True, slots=True)
class Marks:
    """Each maps a photo id to its current value."""

    decisions: dict[int, Decision] = field(default_factory=dict)
    stars: dict[int, int] = field(default_factory=dict)
    keywords: dict[int, tuple[str, ...]] = field(default_factory=dict)
    stacks: dict[int, int] = field(default_factory=dict)

    def apply(self, changed: Iterable[tuple[int, str, Stored]]) -> None:
        """Take in rows of photo id, field and stored value, such as `Change.values`."""
        decision = Field.DECISION
        for photo_id, name, stored in changed:
            if name == decision:
                _put(self.decisions, photo_id, None if stored is None else _DECISIONS[stored])
            elif name == Field.KEYWORDS:
                words = None if stored is None else tuple(json.loads(str(stored)))
                _put(self.keywords, photo_id, words)
            else:
                numbers = self.stars if name == Field.STARS else self.stacks
                _put(numbers, photo_id, None if stored is None else int(stored))


def _put(marks: dict[int, T], photo_id: int, value: T | None) -> None:
    if value is None:
        marks.pop(photo_id, None)
    else:
        marks[photo_id] = value
