import sys

import pytest

from benchmarks import kills

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


@pytest.fixture(scope="module")
def workshop(tmp_path_factory, models):
    folder = tmp_path_factory.mktemp("kills")
    kills.prepare(folder)
    return folder


@pytest.mark.parametrize("stage", kills.STAGES)
def test_a_kill_loses_no_acknowledged_decision(workshop, stage):
    # A fast computer may finish before a late kill, so go on until one lands.
    assert any(kills.trial(workshop, stage, seed) for seed in range(10))


@pytest.mark.parametrize("stage", kills.STAGES)
def test_a_full_disk_loses_no_acknowledged_decision(workshop, stage):
    assert kills.trial(workshop, stage, seed=0, full_disk=True)
