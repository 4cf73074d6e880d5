"""Icons from the Phosphor set, in the theme's colours."""

import qtawesome
from PySide6.QtGui import QColor, QIcon

import resources
from app.window.look.theme import colours

_made: dict[tuple[str, int], QIcon] = {}


def icon(name: str, colour: QColor = colours.text) -> QIcon:
    """With one of `colours`, the icon follows a change of theme."""
    # An icon holds its colour, so the colour's identity cannot pass to another.
    if (key := (name, id(colour))) not in _made:
        _made[key] = qtawesome.icon(f"ph.{name}", color=colour, color_disabled=colours.faint)
    return _made[key]


def application_icon() -> QIcon:
    return QIcon(str(resources.FOLDER / "icon.svg"))
