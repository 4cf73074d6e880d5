import pytest

from core.archive.working import in_order


def test_small_items_come_in_order_up_to_the_one_that_fails():
    seen = []
    work = in_order(lambda n: 1 / (500 - n), range(1000), size=lambda n: n * 1000 * (n % 2))
    with pytest.raises(ZeroDivisionError), work as results:
        seen.extend(results)
    assert seen == [(n, 1 / (500 - n)) for n in range(500)]
