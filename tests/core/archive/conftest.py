from tests.core.archive.fixtures import scanned_shelf, shelf  # noqa: F401
