"""Returning freed memory to the system."""

import ctypes
import sys


def give_back() -> None:
    """For after a large piece of work. Only glibc keeps what was freed until it is asked."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
