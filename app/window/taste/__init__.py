"""The My taste tab."""
