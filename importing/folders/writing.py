"""Writing a folder whole or not at all."""

import secrets
import shutil
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from corpus.errors import InvalidInput


def is_vacant(path: Path) -> bool:
    """Missing, or a folder with nothing but hidden files such as .git."""
    try:
        return all(entry.name.startswith(".") for entry in path.iterdir())
    except FileNotFoundError:
        return True
    except NotADirectoryError:
        return False
    except OSError as error:
        raise InvalidInput(f"{path} cannot be opened: {error.strerror}.") from None


def write_folder(path: Path, files: Mapping[str, bytes], remove: Collection[str] = ()) -> None:
    """Add or replace `files` and delete `remove`. Whatever else the folder holds stays."""
    target = path.resolve()
    exists = target.exists()
    staging = (target if exists else target.parent) / f".rulesite-{secrets.token_hex(4)}"
    try:
        for name, data in files.items():
            (staging / "new" / name).parent.mkdir(parents=True, exist_ok=True)
            (staging / "new" / name).write_bytes(data)
        if exists:
            _swap(staging, target, files, remove)
        else:
            (staging / "new").rename(target)
    except OSError as error:
        raise InvalidInput(f"{path} cannot be written: {error.strerror}. Nothing was changed.") from None
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _swap(staging: Path, target: Path, files: Collection[str], remove: Collection[str]) -> None:
    moves = [
        (target / name, staging / "old" / name) for name in [*files, *remove] if (target / name).is_file()
    ]
    moves += [(staging / "new" / name, target / name) for name in files]
    done = []
    try:
        for source, destination in moves:
            destination.parent.mkdir(parents=True, exist_ok=True)
            source.rename(destination)
            done.append((source, destination))
    except BaseException:
        for source, destination in reversed(done):
            destination.rename(source)
        raise
    for name in remove:
        with suppress(OSError):
            (target / name).parent.rmdir()
