"""Data files that ship with Keepsake."""

from pathlib import Path

FOLDER = Path(__file__).parent
