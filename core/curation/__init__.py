"""Choosing the keepers, and learning from the choices."""
