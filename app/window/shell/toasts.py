"""Short messages that float over the page and block nothing."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QWidget

from app.window.context import Message
from app.window.look.controls import Label, action, button, row, tool_button
from app.window.look.words import menu_text

_WIDEST_TEXT = 480
_MOST = 3
_GAP = 8
_ABOVE_BOTTOM = 20


class Toast(QFrame):
    def __init__(self, message: Message, page: QWidget) -> None:
        super().__init__(page)
        self.message = message
        self.setProperty("role", "toast")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        text = Label(message.text)
        text.setFixedWidth(min(text.sizeHint().width() + 2, _WIDEST_TEXT))
        text.setWordWrap(True)
        text.setFixedHeight(text.heightForWidth(text.width()))
        layout = row(text, 4, margins=(16, 9, 8, 9))
        if message.offer:
            offer = button(menu_text(message.offer[0]), self.close)
            offer.clicked.connect(lambda: message.offer[1]())
            layout.addWidget(offer)
        layout.addWidget(tool_button(action(self, "Dismiss", self.close, icon_name="x")))
        self.setLayout(layout)
        if not message.lasting:
            reading_ms = 2500 + 60 * len(message.text) + (4000 if message.offer else 0)
            QTimer.singleShot(reading_ms, self, self.close)


class Toasts(QObject):
    def __init__(self, page: QWidget) -> None:
        super().__init__(page)
        self.showing: list[Toast] = []
        self._page = page
        page.installEventFilter(self)

    def post(self, message: Message) -> None:
        """It replaces the same words, and any other passing message."""
        for toast in list(self.showing):
            if toast.message.text == message.text or not toast.message.lasting:
                toast.close()
        toast = Toast(message, self._page)
        toast.installEventFilter(self)
        self.showing.append(toast)
        self._place()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self._page, message.text))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(watched, Toast) and event.type() == QEvent.Type.Close:
            self.showing = [toast for toast in self.showing if toast is not watched]
            self._place()
        elif event.type() == QEvent.Type.Resize and watched is self._page:
            self._place()
        return False

    def _place(self) -> None:
        """Newest at the bottom. Older ones wait their turn when there are many."""
        bottom = self._page.height() - _ABOVE_BOTTOM
        for number, toast in enumerate(reversed(self.showing)):
            toast.adjustSize()
            toast.move((self._page.width() - toast.width()) // 2, bottom - toast.height())
            toast.setVisible(number < _MOST)
            toast.raise_()
            bottom -= toast.height() + _GAP
