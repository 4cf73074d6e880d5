"""Everything Keepsake does, with no Qt and no printing. Start at `core.library`."""
