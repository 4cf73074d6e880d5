"""Everything that the window does off its own thread."""
