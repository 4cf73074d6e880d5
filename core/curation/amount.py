"""How many photos to keep."""

import math
import re
from dataclasses import dataclass
from typing import Self

from core.errors import KeepsakeError

_WRITTEN = re.compile(r"(?P<count>\d{1,9})|(?P<percent>\d{1,9}(?:[.,]\d{1,9})?)\s*%")


@dataclass(frozen=True, slots=True)
class Amount:
    """A share of a collection, or a number of photos. `str` gives what `parse` reads."""

    value: float
    is_percent: bool

    @classmethod
    def parse(cls, text: str) -> Self:
        written = _WRITTEN.fullmatch(text.strip())
        if not written:
            raise KeepsakeError(
                f"“{text}” is not an amount to keep. "
                "Give a whole number, such as 12, or a share, such as 20%."
            )
        if written["count"]:
            return cls(int(written["count"]), is_percent=False)
        percent = float(written["percent"].replace(",", "."))
        if percent > 100:
            raise KeepsakeError(f"{text.strip()} is more than all the photos. The most is 100%.")
        return cls(percent, is_percent=True)

    def of(self, total: int) -> int:
        """The number out of `total` photos. Any share above zero is at least one photo."""
        if not self.is_percent or not self.value:
            return min(int(self.value), total)
        return min(max(math.floor(total * self.value / 100 + 0.5), 1), total)

    def __str__(self) -> str:
        number = f"{self.value:.9f}".rstrip("0").rstrip(".")
        return f"{number}%" if self.is_percent else number


DEFAULT_AMOUNT = Amount(20, is_percent=True)
