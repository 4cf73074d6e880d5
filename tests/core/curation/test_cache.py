from dataclasses import dataclass

import numpy as np

from core.curation.arrays import Record
from core.curation.cache import Cache


@dataclass(frozen=True, eq=False)
class Counts(Record):
    values: np.ndarray


def test_a_record_replaces_its_owners_earlier_version_and_no_other(library):
    cache, folder = Cache(library.store), library.store.cache / "derived"
    cache.write(Counts(np.arange(2)), owner=11)
    earlier = folder / "counts1-1-siglip2-b16-224-v3.npz"
    earlier.write_bytes(b"PK")
    cache.write(Counts(np.arange(3)), owner=1)
    assert not earlier.exists()
    assert [len(cache.read(Counts, owner).values) for owner in (1, 11)] == [3, 2]
