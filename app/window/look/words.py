"""Numbers and dates as people read them, and users' text made safe for Qt."""

import html
from datetime import datetime

from PySide6.QtCore import QLocale

from core.store.values import storable
from core.wording import counted


def day(moment: datetime) -> str:
    return f"{moment:%A} {moment.day} {moment:%B %Y}"


def file_size(count: int) -> str:
    return QLocale().formattedDataSize(count, 1, QLocale.DataSizeFormat.DataSizeSIFormat)


def time_left(seconds: float) -> str:
    if seconds < 55:
        return f"about {max(5, round(seconds / 5) * 5)} seconds left"
    if seconds < 90 * 60:
        return f"about {counted(round(seconds / 60), 'minute')} left"
    return f"about {counted(round(seconds / 3600), 'hour')} left"


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so make it HTML that shows `text` as it is."""
    return f"<p style='white-space:pre-wrap'>{html.escape(storable(text))}</p>"


def menu_text(text: str) -> str:
    """For menus and buttons, which take an ampersand to mark a key."""
    return storable(text).replace("&", "&&")
