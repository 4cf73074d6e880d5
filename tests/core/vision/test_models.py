"""Getting the models ready, against a local stand-in for the hub that serves small files."""

import errno
import hashlib
import pickle
import random
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import huggingface_hub
import pytest

from core.errors import CancelledError, KeepsakeError
from core.progress import Progress
from core.vision import conversion, hub
from core.vision.models import IMAGE_TOWER, TEXT_TOWER, TOKEN_TABLE, TOKENIZER, Models
from core.vision.text_encoder import TextEncoder

MEBIBYTE = 1 << 20
WEIGHTS, YUNET = hub.WEIGHTS.name, hub.YUNET.name


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, name = self.server, self.path.lstrip("/")
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        site.requests.append(SimpleNamespace(name=name, start=start, headers=self.headers))
        if site.hangs_up:
            return
        if name not in site.files:
            self.send_error(403)
            return
        start = start if site.resumes else 0
        body = site.files[name][start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: site.breaks_after])

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.files, server.requests = {}, []
    server.resumes, server.hangs_up, server.breaks_after = True, False, None
    for constant, size in {"WEIGHTS": 3 * MEBIBYTE, "TOKENIZER": 500, "YUNET": 200}.items():
        data, file = random.Random(size).randbytes(size), getattr(hub, constant)
        server.files[file.name] = data
        small = file._replace(size=size, sha256=hashlib.sha256(data).hexdigest())
        monkeypatch.setattr(hub, constant, small)
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setattr(huggingface_hub, "hf_hub_url", lambda _, name, **__: f"{address}/{name}")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
    # The real conversion needs the real weights; the `models` fixture goes through it.
    for writer in ("_write_image_tower", "_write_text_tower", "_write_token_table"):
        monkeypatch.setattr(conversion, writer, lambda _, file: file.write(b"converted"))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def fresh(tmp_path):
    return Models(tmp_path / "cache", folders=[])


def starts(site, name=WEIGHTS):
    return [request.start for request in site.requests if request.name == name]


def published(site, folder):
    folder.mkdir(parents=True)
    for name, data in site.files.items():
        (folder / name).write_bytes(data)
    return folder


def cancel_at(models, label):
    progress = Progress(lambda step: step.label == label and step.done and progress.cancel())
    with pytest.raises(CancelledError):
        models.prepare(progress)
    assert not models.ready


def test_first_use_downloads_converts_and_tidies_up(site, fresh, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_example")
    fresh.cache.mkdir()
    (fresh.cache / "siglip2-b16-224-v0-image.onnx").touch()
    (fresh.cache / ".killed.keepsake-partial").touch()
    steps = []
    fresh.prepare(Progress(steps.append))
    assert fresh.ready
    assert fresh.has_faces
    assert {path for path in fresh.cache.rglob("*") if path.name != ".lock"} == set(fresh.files())
    assert [s.done // MEBIBYTE for s in steps if s.total == 3 * MEBIBYTE] == [1, 2, 3]
    assert not any("Authorization" in request.headers for request in site.requests)


def test_a_refused_face_detector_is_no_error_and_is_not_asked_for_again(site, fresh):
    detector = site.files.pop(YUNET)
    fresh.prepare()
    assert (fresh.ready, fresh.has_faces) == (True, False)
    site.requests.clear()
    pickle.loads(pickle.dumps(fresh)).prepare()
    assert not site.requests

    with pytest.raises(KeepsakeError, match="403"):
        fresh.add_faces()
    site.files[YUNET] = detector
    fresh.add_faces()
    assert fresh.has_faces


@pytest.mark.parametrize("resumes", [True, False])
def test_a_cancelled_download_carries_on(site, fresh, resumes):
    site.resumes = resumes
    cancel_at(fresh, "Downloading the model")
    fresh.prepare()
    assert fresh.ready
    assert starts(site) == [0, MEBIBYTE]


def test_a_connection_that_keeps_breaking_still_finishes(site, fresh):
    site.breaks_after = MEBIBYTE + 10
    fresh.prepare()
    assert starts(site) == [0, MEBIBYTE, 2 * MEBIBYTE]


def test_a_damaged_partial_download_starts_again(site, fresh):
    cancel_at(fresh, "Downloading the model")
    next(fresh.cache.rglob(WEIGHTS)).write_bytes(bytes(1000))
    fresh.prepare()
    assert starts(site) == [0, 1000, 0]


def test_a_cancelled_conversion_needs_no_second_download(site, fresh):
    cancel_at(fresh, "Preparing the model")
    fresh.prepare()
    assert fresh.ready
    assert starts(site) == [0]


def test_no_network_is_explained_and_a_retry_works(site, fresh):
    site.hangs_up = True
    with pytest.raises(KeepsakeError, match="internet connection"):
        fresh.prepare()
    site.hangs_up = False
    fresh.prepare()
    assert fresh.ready


def test_a_sign_in_page_is_not_taken_for_the_model(site, fresh):
    site.files[WEIGHTS] = b"<html>Welcome to the hotel</html>"
    with pytest.raises(KeepsakeError, match="arrived damaged"):
        fresh.prepare()
    assert not fresh.ready


def test_too_little_space_is_refused_before_downloading(site, fresh, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=100 * MEBIBYTE))
    with pytest.raises(KeepsakeError, match="free space"):
        fresh.prepare()
    assert not site.requests


def test_a_disk_that_fills_during_conversion_is_explained(site, fresh, monkeypatch):
    def fill(_, file):
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(conversion, "_write_text_tower", fill)
    with pytest.raises(KeepsakeError, match="free space"):
        fresh.prepare()
    assert not (fresh.cache / TEXT_TOWER).exists()


def test_two_at_once_download_once(site, fresh):
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(Models.prepare, [fresh, Models(fresh.cache, [])]))
    assert starts(site) == [0]


@pytest.mark.parametrize("inside", ["", "siglip2", "hub/models--google--siglip2/snapshots/75de"])
def test_a_chosen_folder_needs_no_network_and_is_left_as_it_was(site, fresh, tmp_path, inside):
    folder = published(site, tmp_path / "Modèles [1]" / inside)
    fresh.prepare(source=tmp_path / "Modèles [1]")
    assert (fresh.ready, fresh.has_faces, site.requests) == (True, True, [])
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == site.files


def test_the_environment_names_a_folder_to_search_first(site, tmp_path, monkeypatch):
    monkeypatch.setenv("KEEPSAKE_MODELS", str(published(site, tmp_path / "models")))
    models = Models(tmp_path / "cache")
    models.prepare()
    assert (models.ready, site.requests) == (True, [])


def test_a_wrong_folder_is_named(site, fresh, tmp_path):
    folder = published(site, tmp_path / "other model")
    (folder / WEIGHTS).write_bytes(bytes(3 * MEBIBYTE))
    for source in (folder, tmp_path / "absent"):
        with pytest.raises(KeepsakeError, match=f"{source.name} does not hold a complete"):
            fresh.prepare(source=source)


def test_converted_files_serve_a_bundle_or_another_computer(site, fresh, tmp_path):
    fresh.prepare()
    site.requests.clear()
    bundled = Models(tmp_path / "unused", [fresh.cache])
    bundled.prepare()
    assert bundled.files() == fresh.files()
    assert not bundled.cache.exists()

    other = Models(tmp_path / "other", [])
    other.prepare(source=fresh.cache)
    assert (other.ready, other.has_faces, site.requests) == (True, True, [])


@pytest.mark.parametrize("name", [TOKENIZER, TOKEN_TABLE, TEXT_TOWER])
@pytest.mark.parametrize("length", [0, 5000])
def test_a_damaged_file_in_the_cache_is_dropped(models, tmp_path, name, length):
    with models.path(name).open("rb") as whole:
        (tmp_path / name).write_bytes(whole.read(length))
    patchy = Models(tmp_path, [models.path(IMAGE_TOWER).parent])
    with pytest.raises(KeepsakeError, match="damaged"):
        TextEncoder(patchy)
    assert not (tmp_path / name).exists()
