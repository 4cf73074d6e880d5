"""What is said about an exported photo, in its catalogue row, sidecar and gallery caption."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from core.store.marks import Decision, Field


class Choice(StrEnum):
    """Archives store these values, so they never change."""

    CHOSEN = "chosen"
    CONFIRMED = "confirmed"
    FLAGGED = "flagged"  # by high stars, or by a pick made in another program
    SUGGESTED = "suggested"
    UNDECIDED = "undecided"
    PASSED_OVER = "passed over"
    REJECTED = "rejected"

    @classmethod
    def of(cls, decision: Decision) -> "Choice":
        return next(choice for choice in cls if choice.decision is decision)

    @property
    def decision(self) -> Decision | None:
        return _DECISIONS.get(self)

    @property
    def pick(self) -> bool | None:
        """Programs offer to delete their rejects, so only a rejection by hand is flagged as one."""
        if self in (Choice.UNDECIDED, Choice.PASSED_OVER):
            return None
        return self is not Choice.REJECTED

    @property
    def wording(self) -> str:
        return _WORDING[self]


_DECISIONS = {
    Choice.CHOSEN: Decision.KEEP,
    Choice.CONFIRMED: Decision.CONFIRMED_KEEP,
    Choice.PASSED_OVER: Decision.CONFIRMED_REJECT,
    Choice.REJECTED: Decision.REJECT,
}
_WORDING = {
    Choice.CHOSEN: "chosen by the user",
    Choice.CONFIRMED: "confirmed by the user",
    Choice.FLAGGED: "starred or flagged by the user",
    Choice.SUGGESTED: "suggested",
    Choice.UNDECIDED: "undecided",
    Choice.PASSED_OVER: "passed over in a review",
    Choice.REJECTED: "rejected by the user",
}


@dataclass(frozen=True, slots=True)
class Description:
    collection: str
    choice: Choice
    stars: int | None = None
    keywords: tuple[str, ...] = ()
    # True where the user gave them in Keepsake; otherwise they are the file's.
    own_stars: bool = False
    own_keywords: bool = False
    caption: str | None = None
    camera: str | None = None
    taken: str | None = None  # the wall clock in ISO form
    utc_offset: int | None = None  # minutes
    lat: float | None = None
    lon: float | None = None
    event: str = ""  # when the event began, in ISO form; empty for an undated photo

    @property
    def offset_text(self) -> str:
        """Such as "+05:30"; empty when unknown."""
        if self.utc_offset is None:
            return ""
        hours, minutes = divmod(abs(self.utc_offset), 60)
        return f"{'-' if self.utc_offset < 0 else '+'}{hours:02}:{minutes:02}"

    def updated(self, newer: Self, marked: frozenset[Field]) -> Self:
        """`newer`, except that an earlier mark stays unless this profile has `marked` that field.

        So a second library, or a second person, can extend an archive without wiping it.
        """
        merged = newer
        if newer.collection != self.collection:
            merged = replace(merged, collection=self.collection, event=self.event)
        if Field.DECISION not in marked and (self.choice.decision or not newer.choice.pick):
            merged = replace(merged, choice=self.choice)
        if self.own_stars and Field.STARS not in marked:
            merged = replace(merged, stars=self.stars, own_stars=True)
        if self.own_keywords and Field.KEYWORDS not in marked:
            merged = replace(merged, keywords=self.keywords, own_keywords=True)
        return merged
