"""Why a photo stands where it does, in a few words taken from what really moved it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from core.curation.learner import NO_EXAMPLE, PARTS
from core.curation.verdicts import KEEPING_STARS
from core.store.marks import Decision
from core.store.table import Rows
from core.vision.records import Floats, Quality
from core.wording import counted

if TYPE_CHECKING:
    from core.curation.review import Review

_MOST = 4
_NOTICEABLE = 0.03
_NOTICEABLE_MERIT = 0.45  # about a tenth of the sharpness
_SHARPNESS = Quality._fields.index("subject_sharpness")
# What to say when a part of the score raised a photo, and when it lowered it.
_WORDS = {
    "looks": ("more striking than most here", "plainer than most here"),
    "people": ("a picture of people", "you keep few pictures of people"),
    "repeated": ("a moment you shot several times", "you keep few bursts"),
    "blurred": ("you keep soft pictures", "blurred"),
    "dark": ("you keep dark pictures", "very dark"),
    "blown": ("you keep bright pictures", "washed out"),
    "eyes_closed": ("you do not mind closed eyes", "eyes closed"),
    "document": ("you keep documents", "a screenshot or document"),
    "others": ("suits other people's tastes here", "does not suit other people's tastes here"),
    "yours": ("suits your choices so far", "unlike your choices so far"),
}
_BETTER = {
    "sharpness": "sharper",
    "steadiness": "steadier",
    "light": "better lit",
    "highlights": "less washed out",
    "cleanness": "less grainy",
}
_WITH_EXAMPLES = ("like photos you kept", "like photos you passed over")
# These apply to every photo, so only the distance from the middling photo says anything.
_RELATIVE = ("looks", "others", "yours")
_IS_RELATIVE = np.isin(PARTS, _RELATIVE)
_DECISIONS = {
    Decision.KEEP: "you kept this",
    Decision.REJECT: "you rejected this",
    Decision.CONFIRMED_KEEP: "kept when you finished the review",
    Decision.CONFIRMED_REJECT: "left out when you finished the review",
}


class Reason(NamedTuple):
    text: str
    favourable: bool
    examples: tuple[int, ...] = ()  # ids of the photos that it refers to


def explain(review: "Review", frames: Rows) -> dict[int, list[Reason]]:
    """The reasons for each row of one stack, which is given best frame first."""
    return {
        row: list(
            {
                reason.text: reason
                for reason in (
                    *_owners(review, row),
                    *_within_stack(review, row, frames),
                    *_from_score(review, row),
                )
            }.values()
        )[:_MOST]
        or [Reason("nothing stands out either way", bool(review.keep[row]))]
        for row in frames.tolist()
    }


def _owners(review: "Review", row: int) -> Iterator[Reason]:
    if not (verdict := review.verdicts[row]):
        return
    table, photo_id = review.table, int(review.table.ids[row])
    decision, stars = review.marks.decisions.get(photo_id), review.marks.stars.get(photo_id, 0)
    if decision and (decision.by_hand or review.by_default[row]):
        text = _DECISIONS[decision]
    elif stars >= KEEPING_STARS:
        text = f"you gave it {stars} stars"
    elif verdict < 0:
        text = "marked as rejected in the file"
    elif table.pick[row] == 1:
        text = "picked in the file"
    else:
        text = f"{table.rating[row]:.0f} stars in the file"
    yield Reason(text, bool(verdict > 0))


def _within_stack(review: "Review", row: int, frames: Rows) -> Iterator[Reason]:
    if review.series[row] >= 0:
        yield Reason("part of a bracket or panorama, which stays whole", True)
    if len(frames) == 1:
        return
    table, best = review.table, frames[0]
    lesser = review.layout.grouping.bursts.lesser_copy
    sharpness, closed = table.quality[:, _SHARPNESS], review.eyes_closed
    example = (int(table.ids[best]),)
    # Any other frame has a reason below; the best would seem to be left out for none.
    if row == best and not review.keep[row] and len(kept := frames[review.verdicts[frames] > 0]):
        yield Reason("another frame is kept", False, (int(table.ids[kept[0]]),))
    if lesser[row]:
        yield Reason("a lesser copy of another photo", False, example)
    elif row != best:
        if closed[row] and not closed[best]:
            yield Reason("eyes closed", False, example)
        else:
            yield Reason(_shortfall(review.layout.technique, best, row), False, example)
    elif len(shots := frames[~lesser[frames]]) == 1:
        yield Reason(f"the original of {counted(len(frames) - 1, 'copy', 'copies')}", True)
    elif closed[shots].any() and not closed[row]:
        yield Reason(f"best of {len(shots)}, with eyes open", True)
    else:
        sharpest = sharpness[row] > sharpness[shots[shots != row]].max()
        yield Reason(f"{'sharpest' if sharpest else 'best'} of {len(shots)}", True)


def _shortfall(technique: dict[str, Floats], best: int, row: int) -> str:
    """Where a frame lost most to the best."""
    lost = {name: merits[best] - merits[row] for name, merits in technique.items()}
    worst = max(lost, key=lost.__getitem__)
    if lost[worst] < _NOTICEABLE_MERIT:
        return "another frame stands for this burst"
    return f"another frame is {_BETTER[worst]}"


def _examples(review: "Review", row: int, *, kept: bool) -> tuple[int, ...]:
    """Without any in this collection about which the owner has since changed their mind."""
    row_of = review.table.row_of
    return tuple(
        each
        for each in review.ranking.examples[row].tolist()
        if each != NO_EXAMPLE
        and (each not in row_of or (review.verdicts[row_of[each]] > 0) == kept)
    )


def _from_score(review: "Review", row: int) -> Iterator[Reason]:
    ranking = review.ranking
    parts = ranking.parts[row]
    moves = (parts - review.usual_parts * _IS_RELATIVE).tolist()
    found = []
    for name, move in zip(PARTS, moves, strict=True):
        if abs(move) < _NOTICEABLE:
            continue
        if move < 0 and name in _RELATIVE and review.keep[row]:
            continue  # it was outweighed, and is no fault to warn of
        reason = Reason(_WORDS[name][move < 0], move > 0)
        if name == "document" and move < 0 and not ranking.document[row]:
            reason = Reason("looks somewhat like a document", False)
        if name == "yours" and move * parts[-1] > 0:
            examples = _examples(review, row, kept=move > 0)
            reason = Reason(_WITH_EXAMPLES[move < 0], move > 0, examples) if examples else reason
        found.append((abs(move), reason))
    if not review.verdicts[row]:
        subject, event = ranking.spread[row].tolist()
        if subject <= -_NOTICEABLE and not review.keep[row]:
            found.append((-subject, Reason("similar photos rank higher", False)))
        if event >= _NOTICEABLE and review.keep[row]:
            found.append((event, Reason("among the best of its event", True)))
        if event <= -_NOTICEABLE and not review.keep[row]:
            found.append((-event, Reason("its event has better photos", False)))
    return (reason for _, reason in sorted(found, key=lambda each: -each[0]))
