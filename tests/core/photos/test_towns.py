import numpy as np

from core.photos.towns import load_towns


def test_the_kept_copy_is_the_same_and_is_made_again_when_damaged(tmp_path):
    parsed = load_towns(tmp_path)
    [kept] = tmp_path.iterdir()
    whole, made = kept.read_bytes(), kept.stat().st_mtime_ns
    np.testing.assert_equal(load_towns(tmp_path), parsed)
    assert kept.stat().st_mtime_ns == made

    kept.write_bytes(whole[: len(whole) // 2])
    np.testing.assert_equal(load_towns(tmp_path), parsed)
    assert kept.stat().st_size == len(whole)
