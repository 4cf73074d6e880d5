"""Where Keepsake keeps its own files on this computer."""

from pathlib import Path

from platformdirs import PlatformDirs

_FOLDERS = PlatformDirs("Keepsake", appauthor=False)


def default_library() -> Path:
    return _FOLDERS.user_data_path


def shared_cache() -> Path:
    """For what is the same in every library."""
    return _FOLDERS.user_cache_path


def default_cache() -> Path:
    return shared_cache() / "library"


def model_cache() -> Path:
    return shared_cache() / "models"
