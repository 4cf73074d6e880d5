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

_FAMILY = "siglip2-b16-224"
# Raise the number whenever a change alters the converted files or any result of analysis.
ENCODER_VERSION = f"{_FAMILY}-v4"

IMAGE_TOWER = f"{ENCODER_VERSION}-image.onnx"
TEXT_TOWER = f"{ENCODER_VERSION}-text.onnx"
TOKEN_TABLE = f"{ENCODER_VERSION}-tokens.npy"
TOKENIZER = f"{ENCODER_VERSION}-tokenizer.model"
FACE_DETECTOR = hub.YUNET.name
_FROM_WEIGHTS = (IMAGE_TOWER, TEXT_TOWER, TOKEN_TABLE)
_CONVERTED = (*_FROM_WEIGHTS, TOKENIZER)
_CONVERTED_BYTES = 420_000_000

FACES_OFF_MESSAGE = (
    "Face detection is off, because its small model is not on this computer. Suggestions work "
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

    @contextmanager
    def loading(self, name: str, *damage: type[Exception]) -> Iterator[Path]:
        """Yield a file's path. If the block raises `damage`, the next `prepare` replaces it."""
        path = self.path(name)
        try:
            yield path
        except damage as error:
            if path.parent != self.cache:
                raise KeepsakeError(f"{path} is damaged. Replace or remove it.") from error
            path.unlink(missing_ok=True)
            raise KeepsakeError(
                "A file of the model was damaged. Try again, and it will be fetched afresh."
            ) from error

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
            if not all(self._find(name) for name in _FROM_WEIGHTS):
                self._add_towers(progress, source)
            tokenizer = _find(TOKENIZER, [source] if source else [])
            tokenizer = tokenizer or self.original(hub.TOKENIZER, progress, source)
            with suppress(KeepsakeError):
                self._add_faces(source)
            self._remove_unneeded()
            # Last, since it makes the models ready, and nothing above is tried again after that.
            self._copy_in(tokenizer, TOKENIZER)
            shutil.rmtree(self._downloads, ignore_errors=True)

    def add_faces(self, source: Path | None = None) -> None:
        """Fetch the face detector, or take it from `source`. Raises `KeepsakeError` if neither."""
        if not self.has_faces:
            with self._writing(Progress()):
                self._add_faces(source)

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
        missing = file.size - (partial.stat().st_size if partial.exists() else 0)
        self._need_space(missing + (_CONVERTED_BYTES if file == hub.WEIGHTS else 0))
        return hub.download(file, self._downloads, progress)

    @property
    def _downloads(self) -> Path:
        return self.cache / ".downloads"

    def _find(self, name: str) -> Path | None:
        return _find(name, [self.cache, *self.folders])

    def _add_towers(self, progress: Progress, source: Path | None) -> None:
        converted = [_find(name, [source] if source else []) for name in _FROM_WEIGHTS]
        if all(converted):
            for done, path in enumerate(filter(None, converted)):
                progress.report("Copying the model", done, len(converted))
                progress.checkpoint()
                self._copy_in(path, path.name)
            return
        from core.vision.conversion import convert

        weights = self.original(hub.WEIGHTS, progress, source)
        self._need_space(_CONVERTED_BYTES)
        convert(weights, self.cache, progress)

    def _add_faces(self, source: Path | None) -> None:
        if not self.has_faces:
            self._copy_in(self.original(hub.YUNET, Progress(), source), FACE_DETECTOR)
            (self._downloads / FACE_DETECTOR).unlink(missing_ok=True)

    def _remove_unneeded(self) -> None:
        """The big download, and what was converted for other versions of the encoder."""
        others = [path for path in self.cache.glob(f"{_FAMILY}-*") if path.name not in _CONVERTED]
        for path in (self._downloads / hub.WEIGHTS.name, *others):
            with suppress(OSError):  # absent, or open in another process on Windows
                path.unlink()

    def _copy_in(self, path: Path, name: str) -> None:
        with path.open("rb") as original, durable.replacing(self.cache / name) as copy:
            shutil.copyfileobj(original, copy)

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
