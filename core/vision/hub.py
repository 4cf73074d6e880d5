"""The published model files, and fetching them from the Hugging Face hub."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from core.errors import KeepsakeError
from core.progress import Progress

_CHUNK = 1 << 20
_TIMEOUT_SECONDS = 60


class Published(NamedTuple):
    repository: str
    revision: str
    name: str
    size: int
    sha256: str


_SIGLIP = ("google/siglip2-base-patch16-224", "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2")
WEIGHTS = Published(
    *_SIGLIP,
    "model.safetensors",
    1_500_800_904,
    "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
)
TOKENIZER = Published(
    *_SIGLIP,
    "tokenizer.model",
    4_241_003,
    "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2",
)
YUNET = Published(
    "opencv/face_detection_yunet",
    "main",
    "face_detection_yunet_2023mar.onnx",
    232_589,
    "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
)


def is_copy_of(file: Published, path: Path) -> bool:
    try:
        if path.stat().st_size != file.size:
            return False
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest() == file.sha256
    except OSError:
        return False


def download(file: Published, folder: Path, progress: Progress) -> Path:
    """A checked copy of `file` in `folder`. What an earlier call left there is carried on."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / file.name
    path.touch()
    # What an earlier call left may be damaged, by a power cut for one: then start again, once.
    for _ in range(2 if path.stat().st_size else 1):
        while path.stat().st_size < file.size and _append(file, path, progress):
            pass
        if is_copy_of(file, path):
            return path
        path.write_bytes(b"")
    raise KeepsakeError(
        f"The download of {file.name} arrived damaged. If this network asks you to sign in, "
        "do that, then try again."
    )


def _append(file: Published, path: Path, progress: Progress) -> bool:
    """Fetch the rest of the file. True if the connection broke after making headway.

    `hf_hub_download` is not used because it starts again from nothing after an interruption.
    """
    import httpx2
    from huggingface_hub import get_session, hf_hub_url
    from huggingface_hub.errors import OfflineModeIsEnabled

    progress.checkpoint()
    start = path.stat().st_size
    url = hf_hub_url(file.repository, file.name, revision=file.revision)
    # No token, and nothing about this computer.
    headers = {"User-Agent": "keepsake", "Accept-Encoding": "identity"}
    if start:
        headers["Range"] = f"bytes={start}-"
    try:
        with get_session().stream("GET", url, headers=headers, timeout=_TIMEOUT_SECONDS) as reply:
            reply.raise_for_status()
            with path.open("ab" if reply.status_code == 206 else "wb") as stream:
                for chunk in reply.iter_bytes(_CHUNK):
                    stream.write(chunk)
                    progress.report("Downloading the model", stream.tell(), file.size, "bytes")
                    progress.checkpoint()
                    if stream.tell() > file.size:
                        break
    except httpx2.HTTPStatusError as error:
        raise KeepsakeError(
            f"The Hugging Face hub did not hand over {file.repository} (error "
            f"{error.response.status_code}). Try again later, or choose a folder that holds "
            f"{file.name}."
        ) from error
    except (httpx2.HTTPError, OfflineModeIsEnabled) as error:
        if path.stat().st_size > start:
            return True
        raise KeepsakeError(
            "Keepsake needs to download its model once, and could not reach the Hugging Face "
            "hub. Check the internet connection and try again, or choose a folder that holds "
            "the model."
        ) from error
    return False
