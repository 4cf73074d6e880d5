"""Failures that are expected, and worded for the user."""


class KeepsakeError(Exception):
    """Its message is one or two plain sentences, shown as they are and without a traceback."""


class CancelledError(KeepsakeError):
    """The user stopped the work. What was finished is kept."""

    def __init__(self) -> None:
        super().__init__("Cancelled.")
