"""Build this system's installers into dist/, with the models inside."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import environment
import icons
import installers
import notices
from product import APP, BUILD, DIST, HERE, MODELS

from app.cli.output import progress_bar
from core.errors import KeepsakeError
from core.vision.models import Models


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fast", action="store_true", help="compress less, for a trial build")
    fast = parser.parse_args().fast
    try:
        models = ready_models(Models())
    except KeepsakeError as error:
        sys.exit(f"A release needs every model. {error}")

    if BUILD.exists():
        shutil.rmtree(BUILD)
    MODELS.mkdir(parents=True)
    DIST.mkdir(exist_ok=True)
    for path in models:
        shutil.copyfile(path, MODELS / path.name)
    icons.draw()
    python, site_packages = environment.create()
    notices.write(site_packages)
    freeze = (python, "-m", "PyInstaller", HERE / "keepsake.spec", "--log-level", "WARN")
    # From build/, so that the installed copy of the project is frozen, and not the checkout.
    subprocess.run([*freeze, "--workpath", "work", "--distpath", APP.parent], cwd=BUILD, check=True)
    if missing := missing_packages((BUILD / "work/keepsake/warn-keepsake.txt").read_text("utf-8")):
        sys.exit(f"Keepsake imports {', '.join(missing)}, which pyproject.toml does not install.")

    print(f"{installers.size_of(APP) / 1e6:6.0f} MB  installed")
    for path in installers.make(fast):
        print(f"{path.stat().st_size / 1e6:6.0f} MB  {os.path.relpath(path)}")


def ready_models(models: Models) -> list[Path]:
    """Raises `KeepsakeError` if one cannot be had, even the face detector, which is optional
    elsewhere: the installed app has no way to download it."""
    with progress_bar() as progress:
        models.prepare(progress)
    models.add_faces()
    return models.files()


def missing_packages(warnings: str) -> list[str]:
    """PyInstaller only notes these, and the app would fail when it reached the import."""
    return re.findall(r"^missing module named (\w+) - .* (?:app|core)\.", warnings, re.MULTILINE)


if __name__ == "__main__":
    main()
