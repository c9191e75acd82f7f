"""The picture files that come with an import of cards. Each is opened only if a card wants it."""

import hashlib
import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from urllib.parse import unquote

from corpus.errors import InvalidInput
from corpus.pictures import CARD_SIDE, MAX_UPLOAD_BYTES, Encoded, read_upload
from importing.suffixes import is_picture


@dataclass(frozen=True)
class Opened:
    sha256: str  # of the file as it came
    digest: str  # of the picture as it is kept
    picture: Encoded | None  # None if the site has it already


@dataclass
class Gallery:
    files: dict[str, Callable[[], bytes]] = field(default_factory=dict)  # by name, with its folders
    # For a list that was named by its path: its folder, in which only the files that it names are read.
    folders: dict[str, Path] = field(default_factory=dict)
    known: dict[str, str] = field(default_factory=dict)  # by `Opened.sha256`, the digests that the site has
    _opened: dict[str, Opened | InvalidInput] = field(default_factory=dict)

    def add_paths(self, paths: Iterable[tuple[str, Path]], root: Path | None = None) -> None:
        self.files |= {name: partial(_read, name, path, root) for name, path in paths}

    def named(self, written: str, by: str = "") -> str | None:
        """The file that the list called `by` means. An upload has lost its folders, so its name may do."""
        for path in dict.fromkeys(one.replace("\\", "/") for one in (written, unquote(written))):
            path = posixpath.normpath(path)
            if (beside := posixpath.normpath(posixpath.join(posixpath.dirname(by), path))) in self.files:
                return beside
            if (
                by in self.folders
                and is_picture(path)
                and _is_inside(file := self.folders[by] / path, self.folders[by])
            ):
                self.add_paths([(name := posixpath.join(self.folders[by].name, path), file)])
                return name
            alike = self._by_last_name.get(posixpath.basename(path).casefold(), [])
            ending = [name for name in alike if _share_an_end(name, path)]
            if len(found := ending or alike * ("/" not in path)) == 1:
                return found[0]
        return None

    def open(self, name: str) -> Opened | InvalidInput:
        if name not in self._opened:
            try:
                data = self.files[name]()
                sha256 = hashlib.sha256(data).hexdigest()
                picture = None if sha256 in self.known else read_upload(name, data, CARD_SIDE)
                self._opened[name] = Opened(
                    sha256, picture.digest if picture else self.known[sha256], picture
                )
            except InvalidInput as error:
                self._opened[name] = error
        return self._opened[name]

    @cached_property
    def _by_last_name(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for name in self.files:
            names[posixpath.basename(name).casefold()].append(name)
        return names


def _share_an_end(one: str, other: str) -> bool:
    one, other = f"/{one.casefold()}", f"/{other.casefold()}"
    return one.endswith(other) or other.endswith(one)


def _is_inside(file: Path, folder: Path) -> bool:
    """A list may be a stranger's, so it cannot publish a file from elsewhere on the disk."""
    try:
        return file.resolve().is_relative_to(folder.resolve()) and file.is_file()
    except (OSError, ValueError, RuntimeError):
        return False


def _read(name: str, path: Path, root: Path | None) -> bytes:
    if root and not _is_inside(path, root):
        raise InvalidInput(f"{name} is a link out of the folder. Put the file itself there.")
    try:
        with path.open("rb") as file:
            return file.read(MAX_UPLOAD_BYTES + 1)
    except OSError as error:
        raise InvalidInput(f"{name} cannot be read: {error.strerror}.") from None
