"""The dark and light colours, and the style sheet made from them."""

import sys
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

import resources

_SMALLEST_POINT_SIZE = 10
_BY_THEME: dict[int, dict[str, str]] = {}


def _themed(dark: str, light: str) -> QColor:
    colour = QColor()
    _BY_THEME[id(colour)] = {"dark": dark, "light": light}
    return colour


class Colours:
    """A change of theme changes each colour in place, so icons and painters may hold on to it."""

    canvas = _themed("#161718", "#fcfcfb")  # behind photos
    panel = _themed("#1e1f21", "#f3f3f1")  # sidebar, inspector, bars
    raised = _themed("#2b2d30", "#ffffff")  # controls, menus, cards
    hover = _themed("#35373b", "#e6e6e3")
    line = _themed("#303235", "#dededa")
    outline = _themed("#46494e", "#c9c9c4")
    selection = _themed("#565a61", "#c2c4c6")
    text = _themed("#ececed", "#1d1e20")
    muted = _themed("#a0a3a8", "#63666b")
    faint = _themed("#6b6e74", "#a2a4a7")  # disabled
    accent = _themed("#45cfb4", "#0a7f6d")
    accent_hover = _themed("#68dcc5", "#086b5c")
    accent_wash = _themed("#1d3531", "#dff1ec")
    on_accent = _themed("#07231e", "#fefefe")
    danger = _themed("#ff8f85", "#b3352b")


colours = Colours()


def apply_theme(choice: str) -> None:
    """Dress the whole application. `choice` is "dark", "light" or "system"."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    schemes, hints = (
        {"dark": Qt.ColorScheme.Dark, "light": Qt.ColorScheme.Light},
        application.styleHints(),
    )
    hints.setColorScheme(schemes.get(choice, Qt.ColorScheme.Unknown))  # for title bars
    if choice not in schemes:
        choice = "light" if hints.colorScheme() == Qt.ColorScheme.Light else "dark"
    tokens = {name: each for name, each in vars(Colours).items() if isinstance(each, QColor)}
    values = {name: _BY_THEME[id(token)][choice] for name, token in tokens.items()}
    if colours.canvas == QColor(values["canvas"]):
        return
    for name, value in values.items():
        tokens[name].setRgba(QColor(value).rgba())
    if not application.styleSheet():
        application.setStyle("Fusion")
        application.setFont(_base_font(application.font()))
    application.setPalette(_palette())
    size = application.font().pointSizeF()
    sizes = {"small": 0.9, "heading": 1.1, "title": 1.45, "display": 2.1}
    application.setStyleSheet(
        Template((resources.FOLDER / "style.qss").read_text(encoding="utf-8")).substitute(
            values,
            theme=choice,
            controls=(resources.FOLDER / "controls").as_posix(),
            **{name: f"{size * scale:.1f}pt" for name, scale in sizes.items()},
        )
    )


def scaled_font(base: QFont, scale: float = 1, *, bold: bool = False) -> QFont:
    font = QFont(base)
    font.setPointSizeF(base.pointSizeF() * scale)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return font


def _base_font(font: QFont) -> QFont:
    if sys.platform == "linux" and font.family() in ("Sans Serif", "DejaVu Sans"):
        # The desktop has named no font of its own, and the fallback is very wide.
        font.setFamilies(["Inter", "Noto Sans", "Liberation Sans", font.family()])
    font.setPointSizeF(max(font.pointSizeF(), _SMALLEST_POINT_SIZE))
    return font


def _palette() -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(colours.raised, colours.canvas)
    for colour, roles in (
        (colours.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (colours.raised, (role.Base, role.ToolTipBase)),
        (colours.panel, (role.AlternateBase,)),
        (colours.muted, (role.PlaceholderText,)),
        (colours.accent, (role.Highlight, role.Accent, role.Link)),
        (colours.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, colour)
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, colours.faint)
    return palette
