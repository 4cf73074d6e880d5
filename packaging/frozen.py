"""The frozen app's entry point: undoes what freezing changes, then runs `keepsake`."""

import os
import sys

from app.cli.main import run

# A Windows program with no console starts without these.
for name in ("stdout", "stderr"):
    if getattr(sys, name) is None:
        setattr(sys, name, open(os.devnull, "w", encoding="utf-8", errors="replace"))  # noqa: SIM115

if sys.platform == "linux":
    # A file manager or browser that Keepsake starts must not load the app's libraries.
    for name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        os.environ.pop(name, None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    # Keepsake's own child processes then need the launcher to set that path again.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"

run()
