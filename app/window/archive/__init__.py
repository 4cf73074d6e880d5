"""Exporting, verifying an archive, and writing picks to sidecars."""
