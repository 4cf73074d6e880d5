"""Splitting a collection into events, by pauses, by moves and by changes of look."""

import os
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from core.curation import timeline
from core.curation.arrays import Flags, Groups, best_in_group, blocks, numbered, widened
from core.store.table import Numbers, PhotoTable, Rows, Vectors, to_wall_clock
from core.vision.records import Floats

_MINUTE = 60
_ALWAYS_PAUSE = 4 * 60 * _MINUTE
_LONG_PAUSE = 60 * _MINUTE
_SHORT_PAUSE = 15 * _MINUTE
_UNUSUAL = 6  # times the pauses on either side
_FAR_KM, _NEAR_KM = 25, 1
_EARTH_KM = 6371
_SIDE = 3  # photos compared on each side of a boundary, and the fewest that weak evidence may cut
_DATED_CHANGE, _UNDATED_CHANGE = 0.1, 0.15


@dataclass(frozen=True, slots=True)
class Event:
    """The times are wall clocks. They and the position are None where no photo has one."""

    first: datetime | None
    last: datetime | None
    position: tuple[float, float] | None


def find_events(table: PhotoTable, stack: Groups) -> Groups:
    """Numbered in order of time, with the undated last. A stack is never divided."""
    times = timeline.instants(table)
    speaker = best_in_group(stack, np.isfinite(times), table.width * table.height)
    order = timeline.in_order(table, times)
    order = order[speaker[order] == order]
    dated = np.isfinite(times[order])
    starts = np.concatenate(
        [_dated_starts(table, order[dated], times), _undated_starts(table, order[~dated])]
    )
    event = np.zeros(len(table), np.intp)
    event[order] = np.cumsum(starts) - 1
    return event[speaker]


def describe_events(table: PhotoTable, event: Groups) -> list[Event]:
    order = np.argsort(event, kind="stable")
    events = []
    for rows in np.split(order, np.cumsum(np.bincount(event)))[:-1]:
        taken = table.taken[rows][np.isfinite(table.taken[rows])]
        located = rows[np.isfinite(table.lat[rows])]
        # A real photo's position, since an average may lie in the sea.
        middle = located[np.argsort(table.lat[located])][len(located) // 2 :][:1]
        events.append(
            Event(
                to_wall_clock(taken.min()) if len(taken) else None,
                to_wall_clock(taken.max()) if len(taken) else None,
                next(((float(table.lat[row]), float(table.lon[row])) for row in middle), None),
            )
        )
    return events


def _dated_starts(table: PhotoTable, order: Rows, times: Numbers) -> Flags:
    if not len(order):
        return np.empty(0, bool)
    pause = np.diff(times[order], prepend=-np.inf)
    moved = _kilometres_moved(table, order)
    starts = (pause >= _ALWAYS_PAUSE) | ((moved >= _FAR_KM) & (pause >= _SHORT_PAUSE))
    around = np.lib.stride_tricks.sliding_window_view(
        np.pad(pause, _SIDE, "reflect"), 2 * _SIDE + 1
    )
    unusual = pause >= _UNUSUAL * np.median(around, axis=1)
    candidates = np.flatnonzero((pause >= _SHORT_PAUSE) & ~starts)
    changed = np.zeros(len(order), bool)
    changed[candidates] = _change_of_look(table.embedding, order, candidates) >= _DATED_CHANGE
    likely = (pause >= _SHORT_PAUSE) & (moved >= _NEAR_KM)
    likely |= changed | (unusual & (pause >= _LONG_PAUSE))
    return _with_cuts(starts, np.flatnonzero(likely), pause[likely])


def _undated_starts(table: PhotoTable, order: Rows) -> Flags:
    """Without times, file names give the order and folders the firm boundaries."""
    folders = numbered(os.path.dirname(table.paths[row]) for row in order.tolist())
    starts = np.diff(folders, prepend=-1) != 0
    starts |= _kilometres_moved(table, order) >= _FAR_KM
    change = _change_of_look(table.embedding, order, np.arange(len(order)))
    likely = change >= _UNDATED_CHANGE
    return _with_cuts(starts, np.flatnonzero(likely), change[likely])


def _with_cuts(starts: Flags, places: Rows, strengths: Numbers | Floats) -> Flags:
    """Add the strongest boundaries first, skipping any that would leave a scrap."""
    for place in places[np.argsort(-strengths, kind="stable")].tolist():
        if _SIDE <= place <= len(starts) - _SIDE:
            starts[place] |= not starts[place - _SIDE + 1 : place + _SIDE].any()
    return starts


def _change_of_look(embedding: Vectors, order: Rows, places: Rows) -> Floats:
    """How much more the photos on each side of a place resemble each other than the far side."""
    change = np.zeros(len(places), np.float32)
    for block in blocks(len(places)):
        window = np.clip(places[block, None] + np.arange(-_SIDE, _SIDE), 0, len(order) - 1)
        needed, index = np.unique(window, return_inverse=True)
        vectors = widened(embedding[order[needed]])
        before, after = vectors[index[:, :_SIDE]].sum(axis=1), vectors[index[:, _SIDE:]].sum(axis=1)
        within = (np.vecdot(before, before) + np.vecdot(after, after)) / 2 - _SIDE
        change[block] = within / (_SIDE * (_SIDE - 1)) - np.vecdot(before, after) / _SIDE**2
    return change


def _kilometres_moved(table: PhotoTable, order: Rows) -> Numbers:
    """From the last photo that has a position; 0 where this one has none."""
    located = np.flatnonzero(np.isfinite(table.lat[order]))
    lat, lon = np.radians(table.lat[order[located]]), np.radians(table.lon[order[located]])
    points = np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=1)
    moved = np.zeros(len(order))
    moved[located[1:]] = _EARTH_KM * np.linalg.norm(np.diff(points, axis=0), axis=1)
    return moved
