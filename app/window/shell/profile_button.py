"""Who is choosing: switching, adding, renaming, resetting and deleting profiles."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QPushButton

from app.window.context import Context
from app.window.look.dialogs import ask_name, confirm
from app.window.look.icons import icon
from app.window.look.words import menu_text
from core.store.profiles import Profile

_WIDEST_NAME = 150


class ProfileButton(QPushButton):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._library = context.library
        self._profiles = context.library.store.profiles
        self.setProperty("role", "tab")
        self.setIcon(icon("user-circle"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolTip("Each person has their own choices and suggestions")
        self.choices = QMenu("&Profile", self)
        self.clicked.connect(self._offer_choices)
        context.marks_replaced.connect(self._reload)
        self._fill([self._library.profile])
        self._reload()

    def switch_to_name(self, name: str) -> None:
        self._switch(lambda: self._profiles.ensure(name))

    def _offer_choices(self) -> None:
        self.choices.popup(self.mapToGlobal(QPoint(0, -self.choices.sizeHint().height() - 4)))

    def _reload(self) -> None:
        self._context.tasks.run(self, self._profiles.all, self._fill)

    def _fill(self, profiles: list[Profile]) -> None:
        current, menu = self._library.profile, self.choices
        if all(profile.id != current.id for profile in profiles):  # deleted by a command
            self._switch(lambda: self._profiles.ensure(None))
        name = self.fontMetrics().elidedText(
            current.name, Qt.TextElideMode.ElideRight, _WIDEST_NAME
        )
        self.setText(f" {menu_text(name)}")
        self.setAccessibleName(f"Profile: {current.name}")
        menu.clear()
        for profile in profiles:
            entry = menu.addAction(menu_text(profile.name))
            entry.setCheckable(True)
            entry.setChecked(profile.id == current.id)
            entry.triggered.connect(partial(self.switch_to_name, profile.name))
        menu.addSeparator()
        menu.addAction("New Profile…", self._create)
        menu.addAction("Rename…", self._rename)
        menu.addAction("Reset…", self._reset)
        menu.addAction("Delete…", self._delete).setEnabled(len(profiles) > 1)

    def _create(self) -> None:
        def create(name: str) -> None:
            self._switch(lambda: self._profiles.create(name))

        ask_name(self, "Who else chooses photos here?", "Add Profile", "", create)

    def _rename(self) -> None:
        profile = self._library.profile

        def rename(name: str) -> None:
            self._switch(lambda: self._profiles.rename(profile, name))

        ask_name(self, "Rename this profile", "Rename", profile.name, rename)

    def _reset(self) -> None:
        profile = self._library.profile

        def reset() -> Profile:
            self._profiles.reset(profile)
            return profile

        self._confirm_loss("Reset", profile, reset)

    def _delete(self) -> None:
        profile = self._library.profile

        def delete() -> Profile:
            self._profiles.delete(profile)
            return self._profiles.ensure(None)

        self._confirm_loss("Delete", profile, delete)

    def _confirm_loss(self, verb: str, profile: Profile, work: Callable[[], Profile]) -> None:
        confirm(
            self,
            f"{verb} “{profile.name}”?",
            "Every choice, star and keyword of this profile is forgotten, and so is its taste. "
            "This cannot be undone. No photo is touched.",
            verb,
            lambda: self._switch(work),
        )

    def _switch(self, work: Callable[[], Profile]) -> None:
        """It goes in line with the edits, so that each is saved for whoever made it."""

        def announce(_: object) -> None:
            self._context.change_settings(profile=self._library.profile.id)
            self._context.profile_changed.emit()
            self._context.marks_replaced.emit()

        self._context.edits.submit(lambda _: self._library.switch_profile(work()), announce)
