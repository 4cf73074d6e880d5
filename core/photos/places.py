"""Naming positions offline."""

import threading
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.locations import shared_cache
from core.photos.towns import load_towns

FARTHEST_KM = 75
_EARTH_RADIUS_KM = 6371
_CANDIDATES = 48
_loading = threading.Lock()


class Place(NamedTuple):
    city: str
    region: str  # state or province; may be empty
    country: str

    @property
    def label(self) -> str:
        return ", ".join(dict.fromkeys(filter(None, (self.city, self.country))))


def place_names(coordinates: Sequence[tuple[float, float]]) -> list[Place | None]:
    """The town at each latitude and longitude, or None if there is none within `FARTHEST_KM`.

    The first call loads the towns, so it is not for the window's thread.
    """
    if not len(coordinates):
        return []
    with _loading:
        world = _map()
    return world.nearest(coordinates)


class _Map:
    def __init__(self) -> None:
        from scipy.spatial import KDTree

        self._towns = load_towns(shared_cache())
        self._tree = KDTree(_in_space(self._towns.positions), balanced_tree=False)

    def nearest(self, coordinates: Sequence[tuple[float, float]]) -> list[Place | None]:
        rounded = np.round(coordinates, 3)
        # As complex numbers, since sorting whole rows would hold the interpreter lock for long.
        _, first, where = np.unique(rounded @ [1, 1j], return_index=True, return_inverse=True)
        km, towns = self._tree.query(_in_space(rounded[first]), k=_CANDIDATES)
        # The list holds districts too. A place inside a city's likely extent, at 8,000 people a
        # square kilometre, takes the name of the city, unless a border lies between.
        population = self._towns.populations[towns]
        inside = km < np.sqrt(population / (8000 * np.pi))
        inside &= self._towns.regions[towns] == self._towns.regions[towns[:, :1]]
        chosen = towns[np.arange(len(towns)), np.argmax(population * inside, axis=1)]
        places = [
            Place(*self._towns.names(town)) if distance <= FARTHEST_KM else None
            for town, distance in zip(chosen, km[:, 0], strict=True)
        ]
        return [places[n] for n in where.tolist()]


@cache
def _map() -> _Map:
    return _Map()


def _in_space(coordinates: ArrayLike) -> NDArray[np.float64]:
    lat, lon = np.radians(coordinates).T
    points = np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
    return np.asarray(_EARTH_RADIUS_KM * points)
