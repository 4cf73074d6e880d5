"""Putting photos from several cameras in the order in which they were taken."""

import numpy as np

from core.store.table import Numbers, PhotoTable, Rows

DAY = 86_400


def instants(table: PhotoTable) -> Numbers:
    """Seconds on one clock, NaN where undated.

    A photo without an offset is not in UTC: it borrows that of the nearest photo that has one.
    """
    known = np.flatnonzero(np.isfinite(table.utc_offset) & np.isfinite(table.taken))
    if not len(known):
        return table.taken
    known = known[np.argsort(table.taken[known])]
    midpoints = (table.taken[known[:-1]] + table.taken[known[1:]]) / 2
    nearest = known[np.searchsorted(midpoints, table.taken)]
    offsets = np.where(np.isfinite(table.utc_offset), table.utc_offset, table.utc_offset[nearest])
    return np.asarray(table.taken - 60 * offsets)


def shutter_times(table: PhotoTable) -> Numbers:
    """As `instants`, but NaN for exactly midnight, which is a date with no time of day."""
    return np.where(table.taken % DAY == 0, np.nan, instants(table))


def in_order(table: PhotoTable, times: Numbers) -> Rows:
    """By time, then by path; the undated come last."""
    by_path = np.array(sorted(range(len(table)), key=table.paths.__getitem__), np.intp)
    return by_path[np.argsort(times[by_path], kind="stable")]
