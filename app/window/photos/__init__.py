"""The photo browser that Curate and Search share. Start at `browser`."""
