"""Telling a corpus folder's format, and importing it whole or not at all."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from corpus.errors import InvalidInput
from importing.folders.files import Folder
from importing.folders.problems import Problems
from importing.options import Options
from importing.run import ImportRun

_FLAGS = (
    "book",
    "book_kind",
    "edition",
    "effective",
    "kind",
    "sha256",
    "mapping",
    "official",
    "format",
    "date_order",
    "language",
    "watch",
    "source",
)


def is_corpus_folder(path: Path) -> bool:
    rulekit = sum((path / name).is_file() for name in ("game.json", "rulebooks.json", "rules.json"))
    return rulekit > 1 or (path / "rulesite.json").is_file() or (path / "game.toml").is_file()


def import_folder(run: ImportRun, folder: Path) -> None:
    _refuse_flags(folder, run.options)
    problems = Problems()
    run.progress("Reading the folder", 0, 0)
    store = read_folder(folder, problems)
    problems.refuse_errors(str(folder))
    run.report.warnings += map(str, problems.found)
    store(run)


def read_folder(path: Path, problems: Problems) -> Callable[[ImportRun], None]:
    """Check it without the database. What this returns stores it, provided that there are no errors."""
    folder = Folder.at(path)
    if "rulesite.json" in folder.names:
        from importing.folders.exports.planning import import_export
        from importing.folders.exports.reading import read_export

        return partial(import_export, export=read_export(folder, problems))
    if "game.toml" in folder.names:
        from importing.folders.manifests.planning import import_contents
        from importing.folders.manifests.reading import read_contents

        return partial(import_contents, contents=read_contents(folder, problems))
    from importing.folders.rulekit.planning import import_corpus
    from importing.folders.rulekit.reading import read_corpus

    return partial(import_corpus, corpus=read_corpus(folder, problems))


def _refuse_flags(folder: Path, options: Options) -> None:
    for name in _FLAGS:
        if (value := getattr(options, name)) != Options.model_fields[name].default:
            flag = "map" if name == "mapping" else "no-" * (value is False) + name.replace("_", "-")
            raise InvalidInput(f"{folder} is a corpus folder, which describes itself. Leave out --{flag}.")
