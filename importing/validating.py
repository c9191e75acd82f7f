"""Finding everything that is wrong with a path, without saving anything."""

import secrets
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from django.db import transaction

from corpus.actors import OPERATOR
from corpus.errors import RulesiteError
from corpus.models import Game
from corpus.progress import Progress, silent
from importing.folders.files import is_prose
from importing.folders.importing import is_corpus_folder, read_folder
from importing.folders.problems import Problems
from importing.options import Options
from importing.paths import tasks_for
from importing.report import Report
from importing.run import ImportRun
from importing.suffixes import is_hidden
from rulings.models import Citation


def validate_path(typed: str, game: str = "", progress: Progress = silent) -> tuple[Problems, list[Report]]:
    """Its problems, and what importing it would do: into `game`, or else into a game of its own."""
    path = Path(typed).expanduser()
    problems = Problems()
    options = Options(game=game or f"trial-{secrets.token_hex(6)}", dry_run=True)
    if is_corpus_folder(path):
        return problems, list(_try_folder(path, options, problems, progress))
    if game or not _holds_games(path):
        return problems, list(_try_files(typed, options, problems, progress))
    reports: list[Report] = []
    skipped = [folder.name for folder in _inside(path) if is_corpus_folder(folder)]
    for name in skipped:
        own, tried = validate_path(str(path / name), "", progress)
        problems.found += [replace(problem, place=f"{name}/{problem.place}") for problem in own.found]
        reports += tried
    return problems, [*reports, *_try_files(typed, Options(dry_run=True), problems, progress, skipped)]


def _inside(path: Path) -> list[Path]:
    return sorted(entry for entry in path.iterdir() if not is_hidden(entry.name))


def _holds_games(path: Path) -> bool:
    """Laid out as <game>/<book>.*, with at most a README or the like beside the games."""
    if not path.is_dir():
        return False
    loose = [entry for entry in _inside(path) if not entry.is_dir() and not is_prose(entry.name)]
    return not loose and any(entry.is_dir() for entry in _inside(path))


def _try_folder(path: Path, options: Options, problems: Problems, progress: Progress) -> Iterator[Report]:
    store = read_folder(path, problems)
    if problems.at("error"):
        return
    run = ImportRun(path.resolve().name, Options(game=options.game), by=OPERATOR, progress=progress)
    try:
        with transaction.atomic():
            store(run)
            if (path / "game.toml").is_file():  # The other formats' links have been checked.
                _check_links(Game.objects.get(slug=run.report.game), problems)
            transaction.set_rollback(True)
    except RulesiteError as error:
        problems.error("", str(error))
    else:
        yield _noted(run.report, problems)


def _try_files(
    typed: str, options: Options, problems: Problems, progress: Progress, skipped: Collection[str] = ()
) -> Iterator[Report]:
    for task in tasks_for([typed], options):
        if task.name in skipped and not task.options.game:
            continue
        run = ImportRun(task.name, task.options, by=OPERATOR, progress=progress)
        try:
            task.work(run)
        except RulesiteError as error:
            problems.error("", str(error))
        else:
            yield _noted(run.report, problems)


def _check_links(game: Game, problems: Problems) -> None:
    cited = Citation.objects.filter(ruling__game=game, lineage=None, card=None).exclude(
        kind=Citation.Kind.MENTION
    )
    for citation in cited.select_related("ruling"):
        problems.warn(
            f"The ruling “{citation.ruling}”", f'{citation.kind} "{citation.cited_as}" is dangling.'
        )
    for erratum in game.errata.filter(lineage=None, card=None):
        problems.warn(f"The erratum {erratum}", f'"{erratum.cited_as}" is dangling.')
    for entry in game.legality.filter(card=None) if game.cards.exists() else []:
        problems.warn(f"The legality entry in {entry.format}", f'card "{entry.card_name}" is dangling.')


def _noted(report: Report, problems: Problems) -> Report:
    """Moves its warnings to `problems`."""
    for warning in report.warnings:
        problems.note("", warning)
    return report.model_copy(update={"warnings": []})
