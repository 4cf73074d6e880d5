"""The SQLite library and its thumbnail cache."""
