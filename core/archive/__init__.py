"""Exporting keepers, and checking them years later."""
