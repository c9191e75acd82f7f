"""From a rulekit folder to a checked `Corpus`."""

from collections import Counter
from typing import Any, TypeVar

from importing.folders.files import Folder, parse
from importing.folders.problems import Problems
from importing.folders.rulekit import schema
from importing.folders.rulekit.checks import check_corpus
from importing.tables.records import Place

E = TypeVar("E", bound=schema.Entry)

MARKER = "game.json"
VERSION = 2
_LISTS: dict[str, type[schema.Entry]] = {
    "rulebooks.json": schema.Rulebook,
    "sections.json": schema.Section,
    "rules.json": schema.Rule,
    "terms.json": schema.Term,
    "cards.json": schema.Card,
    "errata.json": schema.Erratum,
    "banlist.json": schema.Ban,
    "patch-notes.json": schema.PatchNote,
    "rulings.json": schema.Ruling,
}
_REQUIRED = {"rulebooks.json", "rules.json"}
_FILES = [MARKER, "profile.json", *_LISTS]


def read_corpus(folder: Folder, problems: Problems) -> schema.Corpus:
    corpus = schema.Corpus()
    if (header := _versioned(folder, MARKER, problems)) is not None:
        corpus.game = parse(schema.Game, header.get("game", {}), MARKER, problems) or corpus.game
    if "profile.json" in folder.names:
        given = folder.json_object("profile.json", problems)
        if profile := given is not None and parse(schema.Profile, given, "profile.json", problems):
            corpus.profile = profile
        else:
            corpus.unread_files.add("profile.json")
    if "NOTICE.txt" in folder.names:
        corpus.notice = (folder.text("NOTICE.txt", Problems()) or "").strip()
    for name, shape in _LISTS.items():
        if name in folder.names or name in _REQUIRED:
            entries = _entries(folder, name, shape, corpus, problems)
            setattr(corpus, name.removesuffix(".json").replace("-", "_"), entries)
    if len(corpus.rulebooks) == 1:
        held: list[schema.Section | schema.Rule] = [*corpus.sections, *corpus.rules]
        for entry in held:
            entry.rule_book_id = entry.rule_book_id or corpus.rulebooks[0].id
    # eval.json holds rulekit's test questions, which are no part of the rules.
    folder.report_unknown({*_FILES, "eval.json"}, problems, f"The known files are {', '.join(_FILES)}.")
    check_corpus(corpus, problems)
    return corpus


def _versioned(folder: Folder, name: str, problems: Problems) -> dict[str, Any] | None:
    content = folder.json_object(name, problems)
    if content is not None and (version := content.get("schemaVersion")) != VERSION:
        found = "missing" if version is None else repr(version)
        problems.error(name, f'"schemaVersion" is {found}, and only version {VERSION} can be read.')
        return None
    return content


def _entries(folder: Folder, name: str, shape: type[E], corpus: schema.Corpus, problems: Problems) -> list[E]:
    content = _versioned(folder, name, problems)
    if content is None or not isinstance(content.get("items"), list):
        if content is not None:
            problems.error(name, '"items" must be a list, [ … ].')
        corpus.unread_files.add(name)
        return []
    entries = []
    for number, item in enumerate(content["items"], 1):
        place = Place(name, number, "item")
        fields = item if isinstance(item, dict) else {}
        where = f"{place} ({fields['id']})" if fields.get("id") else place
        if entry := parse(shape, item, where, problems):
            entry._place = place
            entries.append(entry)
        else:
            corpus.unread_values |= {(name, str(fields.get(key))) for key in ("id", "slug", "rule_number")}
    for field, count in Counter(field for entry in entries for field in entry.model_extra or ()).items():
        problems.note(name, f'unknown field "{field}" in {count:,} of its items, which is not imported.')
    return entries
