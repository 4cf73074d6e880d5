"""What a file's name says it is. How a picture is decoded is decided by its content."""

JPEG = frozenset({"jpg", "jpeg", "jpe", "jfif", "mpo"})
HEIF = frozenset({"heic", "heif", "hif"})
RAW = frozenset({
    "3fr", "arq", "arw", "cr2", "cr3", "crw", "dcr", "dng", "erf", "fff", "iiq", "kdc", "mef",
    "mos", "mrw", "nef", "nrw", "orf", "ori", "pef", "raf", "raw", "rw2", "rwl", "sr2", "srf",
    "srw", "x3f",
})  # fmt: skip
PICTURE = JPEG | HEIF | RAW | {"avif", "bmp", "gif", "png", "tif", "tiff", "webp"}
UNSUPPORTED_PICTURE = frozenset({"exr", "gpr", "jp2", "jxl", "jxr", "psb", "psd", "svg", "xcf"})
LIVE_VIDEO = frozenset({"mov", "mp", "mp4"})
VIDEO = LIVE_VIDEO | {
    "3g2", "3gp", "avi", "flv", "insv", "lrv", "m2ts", "m4v", "mkv", "mod", "mpeg", "mpg", "mts",
    "vob", "webm", "wmv",
}  # fmt: skip
# Tags, the edits of Apple Photos and of RAW developers, and cameras' thumbnails and voice memos.
SIDECAR = frozenset({"xmp", "aae", "acr", "arp", "dop", "on1", "pp3", "thm", "wav"})


def extension(path: str) -> str:
    """In lower case and without the dot; empty when there is none."""
    _, dot, ending = path.rpartition(".")
    return ending.lower() if dot and ending.isalnum() else ""


def is_raw(path: str) -> bool:
    return extension(path) in RAW


def is_picture(path: str) -> bool:
    return extension(path) in PICTURE
