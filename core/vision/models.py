"""Finding the model files on this computer, and getting them ready the first time."""

import errno
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import resources
from core import durable
from core.errors import KeepsakeError
from core.locations import model_cache
from core.progress import Progress
from core.vision import hub

# Raise the last number whenever a change alters the converted files or any result of analysis.
ENCODER_VERSION = "siglip2-b16-224-v2"

IMAGE_TOWER = f"{ENCODER_VERSION}-image.onnx"
TEXT_TOWER = f"{ENCODER_VERSION}-text.onnx"
TOKEN_TABLE = f"{ENCODER_VERSION}-tokens.npy"
TOKENIZER = f"{ENCODER_VERSION}-tokenizer.model"
FACE_DETECTOR = hub.YUNET.name
_CONVERTED = (IMAGE_TOWER, TEXT_TOWER, TOKEN_TABLE, TOKENIZER)
_CONVERTED_BYTES = 420_000_000

FACES_OFF_MESSAGE = (
    "Face detection is off, because its small model could not be downloaded. Suggestions work "
    "without it. To add it, run “keepsake models” while online, or put "
    f"{FACE_DETECTOR} in a folder named by KEEPSAKE_MODELS."
)

# A folder of models, a clone of the repository, or the hub client's own cache.
_SUBFOLDERS = ("", "*/", "*/*/", "*/snapshots/*/", "hub/*/snapshots/*/")


class Models:
    """The model files. `folders` are only read; whatever is made or fetched goes in `cache`."""

    def __init__(self, cache: Path | None = None, folders: Sequence[Path] | None = None) -> None:
        if folders is None:
            named = os.environ.get("KEEPSAKE_MODELS", "").split(os.pathsep)
            folders = [Path(name).expanduser() for name in named if name]
            folders.append(resources.FOLDER / "models")
        self.cache = cache or model_cache()
        self.folders = tuple(folders)

    @property
    def ready(self) -> bool:
        return all(self._find(name) for name in _CONVERTED)

    @property
    def has_faces(self) -> bool:
        return self._find(FACE_DETECTOR) is not None

    def path(self, name: str) -> Path:
        if path := self._find(name):
            return path
        raise KeepsakeError("The model is not ready yet. Run “keepsake models” to fetch it.")

    def files(self) -> list[Path]:
        """What an installed app must ship, side by side, to need no download."""
        names = [*_CONVERTED, FACE_DETECTOR] if self.has_faces else _CONVERTED
        return [self.path(name) for name in names]

    def prepare(self, progress: Progress | None = None, source: Path | None = None) -> None:
        """Make the models ready. Once they are, this returns at once and uses no network.

        With `source`, a folder of published or converted files, nothing is downloaded.
        """
        if self.ready:
            return
        progress = progress or Progress()
        with self._writing(progress):
            if self.ready:  # another process did it while this one waited
                return
            converted = [_find(name, [source]) for name in _CONVERTED] if source else [None]
            if all(converted):
                for path in filter(None, converted):
                    progress.checkpoint()
                    self._copy_in(path)
            else:
                self._convert(progress, source)
            shutil.rmtree(self._downloads, ignore_errors=True)
        with suppress(KeepsakeError):
            self.add_faces(source)

    def add_faces(self, source: Path | None = None) -> None:
        """Fetch the face detector, or take it from `source`. Raises `KeepsakeError` if neither."""
        if self.has_faces:
            return
        progress = Progress()
        with self._writing(progress):
            self._copy_in(self.original(hub.YUNET, progress, source))
            (self._downloads / FACE_DETECTOR).unlink(missing_ok=True)

    def original(self, file: hub.Published, progress: Progress, source: Path | None = None) -> Path:
        """A checked copy of a published file: from `source`, the folders, or else the hub."""
        for path in _candidates(file.name, [source] if source else self.folders):
            progress.report("Checking the model", 0, None)
            if hub.is_copy_of(file, path):
                return path
        if source:
            raise KeepsakeError(
                f"{source} does not hold a complete {file.name} from {file.repository}. "
                "Choose the folder that you downloaded it to."
            )
        partial = self._downloads / file.name
        self._need_space(file.size - (partial.stat().st_size if partial.exists() else 0))
        return hub.download(file, self._downloads, progress)

    @property
    def _downloads(self) -> Path:
        return self.cache / ".downloads"

    def _find(self, name: str) -> Path | None:
        cached = self.cache / name
        return cached if cached.is_file() else _find(name, self.folders)

    def _convert(self, progress: Progress, source: Path | None) -> None:
        from core.vision.conversion import convert

        tokenizer = self.original(hub.TOKENIZER, progress, source)
        weights = self.original(hub.WEIGHTS, progress, source)
        self._need_space(_CONVERTED_BYTES)
        convert(weights, self.cache, progress)
        self._copy_in(tokenizer, TOKENIZER)

    def _copy_in(self, path: Path, name: str | None = None) -> None:
        with path.open("rb") as original, durable.replacing(self.cache / (name or path.name)) as to:
            shutil.copyfileobj(original, to)

    def _need_space(self, size: int) -> None:
        self.cache.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(self.cache).free < size:
            raise self._no_space()

    def _no_space(self) -> KeepsakeError:
        return KeepsakeError(
            f"There is not enough free space in {self.cache} to prepare the model. "
            "It needs 2 GB for a few minutes, and 0.4 GB after that."
        )

    @contextmanager
    def _writing(self, progress: Progress) -> Iterator[None]:
        """Hold the cache against other processes, and put disk errors in plain words."""
        from filelock import FileLock, Timeout

        try:
            self.cache.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.cache / ".lock")
            while not lock.is_locked:
                progress.checkpoint()
                try:
                    lock.acquire(timeout=0.2)
                except Timeout:
                    progress.report("Waiting for another Keepsake to prepare the model", 0, None)
            try:
                for leftover in self.cache.glob(f".*{durable.PARTIAL_SUFFIX}"):
                    leftover.unlink()
                yield
            finally:
                lock.release()
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise self._no_space() from error
            raise KeepsakeError(
                f"The model could not be saved in {self.cache}: {error.strerror or error}."
            ) from error


def _candidates(name: str, folders: Sequence[Path]) -> Iterator[Path]:
    for subfolder in _SUBFOLDERS:
        for folder in folders:
            yield from sorted(folder.glob(subfolder + name))


def _find(name: str, folders: Sequence[Path]) -> Path | None:
    paths = _candidates(name, folders)
    if name == FACE_DETECTOR:  # small enough to check each time, and often fetched by hand
        paths = (path for path in paths if hub.is_copy_of(hub.YUNET, path))
    return next(paths, None)
