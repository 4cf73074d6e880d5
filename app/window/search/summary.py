"""The line above the results: what they are, and what can be done about them."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from app.window.look.controls import button, row
from app.window.look.line_label import LineLabel
from core.search.records import Answer, Filters, Interest, Query, Results, Stance
from core.wording import counted


class Summary(QWidget):
    stance_chosen = Signal(object)  # a Stance, for the interest being browsed

    def __init__(self, show_all: Callable[[], object]) -> None:
        super().__init__()
        self.title, self.detail = LineLabel(role="heading"), LineLabel(role="muted")
        self._show_all = button("Show all", show_all, "quiet")
        self._stances = {
            Stance.BOOSTED: self._switch("Boost", Stance.BOOSTED, "arrow-up", "Show more of this"),
            Stance.MUTED: self._switch("Mute", Stance.MUTED, "eye-slash", "Never favour this"),
        }
        buttons = self._stances.values()
        self.setLayout(
            row(self.title, self.detail, self._show_all, None, *buttons, margins=(20, 6, 16, 0))
        )
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setMinimumHeight(38)
        self.hide()

    def present(self, query: Query, results: Results, shown: int) -> None:
        title, detail = _describe(query, results)
        cut = shown < len(results)
        self.title.setText(title)
        self.detail.setText(f"{detail} · the first {shown:,} are shown" if cut else detail)
        self._show_all.setVisible(cut)
        self.setVisible(bool(results))

    def set_interest(self, interest: Interest | None) -> None:
        for stance, switch in self._stances.items():
            switch.setVisible(interest is not None)
            switch.setChecked(interest is not None and interest.stance is stance)

    def _switch(self, text: str, stance: Stance, icon_name: str, tip: str) -> QPushButton:
        def choose() -> None:
            self.stance_chosen.emit(stance if switch.isChecked() else Stance.NORMAL)

        switch = button(text, choose, "chip", icon_name)
        switch.setCheckable(True)
        switch.setToolTip(tip)
        switch.hide()
        return switch


def _describe(query: Query, results: Results) -> tuple[str, str]:
    photos = counted(len(results) + sum(map(len, results.behind.values())), "photo")
    if results.answer is Answer.FOR_YOU:
        return "For you", "From what you keep, star and open"
    if results.answer is Answer.NEWEST:
        if query.personal and query.filters == Filters(query.filters.roots):
            return "Newest", "Keep, star or open a few photos, and this becomes a page for you"
        return "Newest", photos
    lifted = f" · {len(results.lifted_by):,} lifted by your interests" if results.lifted_by else ""
    title = "More like this" if query.example is not None else "Best matches"
    return query.interest or title, photos + lifted
