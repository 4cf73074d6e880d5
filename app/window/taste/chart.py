"""A plot of how many of the suggestions were kept, collection by collection."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from app.window.look.theme import colours, scaled_font
from app.window.look.words import tooltip
from core.curation.portrait import Agreement
from core.wording import counted

_MOST_SHOWN = 40
_NARROWEST_NAME = 70
_CENTRED = Qt.AlignmentFlag.AlignCenter


def describe(agreement: Agreement) -> str:
    suggestions = counted(agreement.suggested, "suggestion")
    return f"{agreement.collection}: you kept {agreement.kept:,} of {suggestions}"


class AgreementChart(QWidget):
    def __init__(self, agreements: Sequence[Agreement]) -> None:
        super().__init__()
        self.agreements = agreements[-_MOST_SHOWN:]
        self.setFixedHeight(170)
        self.setAccessibleName("Suggestions kept in each collection")
        self.setAccessibleDescription(". ".join(map(describe, self.agreements)))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            distances = [abs(point.x() - event.x()) for point in self._points()]
            nearest = self.agreements[distances.index(min(distances))]
            QToolTip.showText(event.globalPos(), tooltip(describe(nearest)), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        plot, points = self._plot(), self._points()
        with QPainter(self) as painter:
            painter.setFont(scaled_font(self.font(), 0.9))
            for share in (0, 0.5, 1):
                y = round(plot.bottom() - share * plot.height())
                painter.setPen(colours.line)
                painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
                painter.setPen(colours.muted)
                right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                painter.drawText(QRectF(0, y - 10, plot.left() - 8, 20), right, f"{share:.0%}")
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colours.accent, 2))
            painter.drawPolyline(points)
            painter.setPen(QPen(colours.panel, 2))
            painter.setBrush(colours.accent)
            for point in points:
                painter.drawEllipse(point, 5.5, 5.5)
            self._name_points(painter, plot, points)

    def _name_points(self, painter: QPainter, plot: QRectF, points: list[QPointF]) -> None:
        """The newest always, and as many before it as have room."""
        step = plot.width() / len(points)
        every = int(_NARROWEST_NAME // step) + 1
        for point, agreement in list(zip(points, self.agreements, strict=True))[::-every]:
            width = min(step * every - 8, 2 * (self.width() - point.x()))
            name = painter.fontMetrics().elidedText(
                agreement.collection, Qt.TextElideMode.ElideRight, int(width)
            )
            below = QRectF(point.x() - width / 2, plot.bottom() + 6, width, 20)
            painter.setPen(colours.muted)
            painter.drawText(below, _CENTRED, name)
            painter.setPen(colours.text)
            above = QRectF(point.x() - 30, point.y() - 26, 60, 20)
            painter.drawText(above, _CENTRED, f"{agreement.share:.0%}")

    def _plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(46, 26, -12, -28)

    def _points(self) -> list[QPointF]:
        plot = self._plot()
        step = plot.width() / len(self.agreements)
        return [
            QPointF(plot.left() + (place + 0.5) * step, plot.bottom() - each.share * plot.height())
            for place, each in enumerate(self.agreements)
        ]
