"""Empty libraries in place of those that wheels link to but Keepsake never calls."""

import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from product import output_of

# Not libavif: OpenCV calls it whenever it encodes a picture, of any format.
_OPENCV_CODECS = ("avcodec", "avformat", "avutil", "swscale")


def replace_x265(site_packages: Path) -> None:
    """x265 only writes HEIC, and its licence, the GPL, would extend to the whole app.

    libheif loads without it when told that there is no encoder, which a null pointer does.
    """
    (library,) = site_packages.rglob("libx265*")
    (version,) = set(re.findall(rb"x265_api_get_(\d+)", library.read_bytes()))
    number = version.decode()
    source = f"void *x265_api_get_{number}(int bits) {{ return 0; }} void x265_cleanup(void) {{}}"
    versions = ["-compatibility_version", number, "-current_version", number]
    _compile(source, library, versions if sys.platform == "darwin" else [])


def replace_opencv_codecs(site_packages: Path) -> None:
    """For Linux. Calling `cv2.VideoCapture` would then crash."""
    for name in _OPENCV_CODECS:
        (library,) = site_packages.glob(f"opencv_python_headless.libs/lib{name}-*")
        exported = output_of("nm", "--dynamic", "--defined-only", library)
        functions = re.findall(r" T (\w+)(?:@@(\w+))?$", exported, re.MULTILINE)
        source = "\n".join(f"void {each}(void) {{ __builtin_trap(); }}" for each, _ in functions)
        options = []
        if version := functions[0][1]:
            script = library.with_name(f"{name}.map")
            script.write_text(f"{version} {{ global: *; }};")
            options.append(f"-Wl,--version-script={script}")
        _compile(source, library, options)


def _compile(source: str, library: Path, options: Sequence[str]) -> None:
    library.unlink()  # it may be a hard link into uv's cache
    if sys.platform == "linux":
        options = [*options, f"-Wl,-soname,{library.name}"]
    command = ["gcc", "-shared", "-fPIC", "-x", "c", "-", "-o", str(library), *options]
    subprocess.run(command, input=source, text=True, check=True)
