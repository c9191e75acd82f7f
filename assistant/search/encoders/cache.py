"""The user's cache of converted models: each is downloaded and converted once, by one process."""

import hashlib
import os
import re
import shutil
import sys
import time
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from assistant.search.encoders.profile import PROFILE_FILE

FORMAT = 1  # raise this when conversion changes, so that old folders are not reused
RETRY_SECONDS = 300
SLOW_FAILURE_SECONDS = 2


class ModelUnavailable(Exception):
    """The message is for anyone to read, and completes "Searching by keywords only, because ..."."""


class ModelFault(Exception):
    """The message may hold the server's paths, so it is for the log. It completes "The model X ..."."""


def folder_of(name: str, cache: Path) -> Path:
    digest = hashlib.sha256(f"{FORMAT} {name}".encode()).hexdigest()[:8]
    return cache / f"{re.sub(r'[^A-Za-z0-9-]', '_', Path(name).name)}-{digest}"


def is_converted(name: str, cache: Path) -> bool:
    return (folder_of(name, cache) / PROFILE_FILE).exists()


def converted(name: str, cache: Path, *, reranker: bool, wait: bool) -> Path:
    """The folder of the model `name`, a Hugging Face id or a local folder. No network once it exists."""
    folder = folder_of(name, cache)
    if is_converted(name, cache):
        return folder
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock", timeout=-1 if wait else 0):
            if not is_converted(name, cache):
                _convert_unless_failing(name, folder, reranker)
    except Timeout:
        raise ModelUnavailable("a search model is still being downloaded") from None
    except OSError as error:
        raise ModelFault(f"could not be saved in {cache} ({error.strerror})") from error
    return folder


def _convert_unless_failing(name: str, folder: Path, reranker: bool) -> None:
    # A failure that took long is remembered on disk, so that the next commands do not each wait for it.
    route = " ".join(
        os.environ.get(variable, "") for variable in ("HF_ENDPOINT", "HTTPS_PROXY", "https_proxy")
    )
    failure = Path(f"{folder}.{hashlib.sha256(route.encode()).hexdigest()[:8]}.failed")
    if failure.exists() and time.time() - failure.stat().st_mtime < RETRY_SECONDS:
        raise ModelFault(failure.read_text(encoding="utf-8"))
    started = time.monotonic()
    try:
        _convert(name, folder, reranker)
    except Exception as error:  # the hub's client, its HTTP library and safetensors each have their own
        reason = _explain(error)
        if time.monotonic() - started > SLOW_FAILURE_SECONDS:
            failure.write_text(reason, encoding="utf-8")
        raise ModelFault(reason) from error


def _convert(name: str, folder: Path, reranker: bool) -> None:
    from assistant.search.encoders.conversion import convert

    unfinished = Path(f"{folder}.partial")
    for leftover in (unfinished, folder):
        shutil.rmtree(leftover, ignore_errors=True)
    unfinished.mkdir()
    convert(partial(_fetch, name), unfinished, reranker=reranker)
    unfinished.replace(folder)


def _fetch(name: str, file: str) -> Path:
    if Path(name).is_dir():
        return Path(name, file)
    if Path(name).is_absolute() or name.startswith("."):
        raise FileNotFoundError("there is no such folder")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(name, file), str):
        return Path(cached)
    if file.endswith(".safetensors"):
        print(f"Downloading the search model {name}. This happens once.", file=sys.stderr)
    return Path(hf_hub_download(name, file))


def _explain(error: Exception) -> str:
    if type(error).__module__.startswith(("huggingface_hub", "http")):
        return "could not be downloaded"
    if isinstance(error, KeyError):
        return f"could not be used (its files lack {error})"
    return f"could not be used ({error})"
