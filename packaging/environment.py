"""The environment that is frozen: the locked dependencies, less what Keepsake never loads.

Trimming comes before PyInstaller, so that it also leaves out whatever only those parts link to.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import stand_ins
from product import DISTRIBUTION, ENVIRONMENT, ROOT, output_of

# Nothing uses OpenGL, QML, SQL or the network.
_QT_PLUGINS = {
    *("qxcb", "qwayland", "qwindows", "qcocoa", "qoffscreen"),
    *("qxdgdesktopportal", "xdg-shell", "adwaita", "bradient"),
    *("composeplatforminputcontextplugin", "ibusplatforminputcontextplugin"),
    *("qmacstyle", "qmodernwindowsstyle", "qsvg", "qsvgicon"),
    *("qjpeg", "qtiff", "qwebp"),  # thumbnails and pasted pictures
}
_UNUSED = (
    # Three builds of 30 MB each; the SSE2 one runs on every x86 processor.
    "_tomotopy_avx*",
    # The C library; the Python module holds its own copy.
    "onnxruntime/capi/libonnxruntime.*",
    "onnxruntime/capi/onnxruntime.dll",
    "cv2/opencv_videoio_ffmpeg*.dll",
    "PySide6/opengl32sw.dll",
    "PySide6/**/translations",
    "PySide6/QtOpenGL*",
    "sentencepiece/package_data",
)


def create() -> tuple[Path, Path]:
    """Returns the environment's Python, and its site-packages."""
    sync = ["uv", "sync", "--quiet", "--locked", "--no-editable", "--python", sys.executable]
    subprocess.run(
        [*sync, "--no-default-groups", "--group", "packaging", "--reinstall-package", DISTRIBUTION],
        cwd=ROOT,
        env=os.environ | dict.fromkeys(("UV_PROJECT_ENVIRONMENT", "VIRTUAL_ENV"), str(ENVIRONMENT)),
        check=True,
    )
    python = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    question = "import sysconfig; print(sysconfig.get_path('platlib'))"
    site_packages = Path(output_of(python, "-c", question).strip())
    trim(site_packages)
    return python, site_packages


def trim(site_packages: Path) -> None:
    unused = [path for pattern in _UNUSED for path in site_packages.glob(pattern)]
    for plugin in site_packages.glob("PySide6/**/plugins/*/*"):
        if plugin.stem.removeprefix("lib") not in _QT_PLUGINS:
            unused.append(plugin)
    for path in unused:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
    stand_ins.replace_x265(site_packages)
    if sys.platform == "linux":
        stand_ins.replace_opencv_codecs(site_packages)


if __name__ == "__main__":
    trim(Path(sys.argv[1]))
