"""What every installer says about Keepsake, and where a build puts things."""

import subprocess
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD = ROOT / "build"
DIST = ROOT / "dist"
ENVIRONMENT = BUILD / "environment"
ICONS = BUILD / "icons"
MODELS = BUILD / "models"
NOTICES = BUILD / "THIRD-PARTY-LICENCES.txt"
APP = BUILD / "app" / "keepsake"
MAC_APP = APP.with_name("Keepsake.app")

_PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
DISTRIBUTION: str = _PROJECT["name"]
VERSION: str = _PROJECT["version"]
DESCRIPTION: str = _PROJECT["description"]


def output_of(*command: str | Path, cwd: Path | None = None) -> str:
    """Run a tool, whose failure ends the build."""
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout
