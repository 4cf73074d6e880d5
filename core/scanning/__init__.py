"""Bringing the store up to date with the files on disk."""
