"""From records to a plan: each is paired with the item that it is a later version of, and merged with it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from corpus.errors import InvalidInput, Remedy
from importing.plan import Plan, Planner
from importing.run import ImportRun
from importing.sources import plan_source
from importing.tables.lists import Lists
from importing.tables.planning.batch import Target
from importing.tables.planning.cards import plan_cards
from importing.tables.planning.errata import plan_errata
from importing.tables.planning.legality import plan_legality
from importing.tables.planning.pictures import CardPictures
from importing.tables.planning.questions import plan_questions
from importing.tables.planning.rulings import plan_rulings
from importing.tables.planning.terms import plan_terms
from importing.tables.planning.waiting import attach_waiting, is_waiting
from importing.tables.records import Notice, Place, Records

Step = Callable[[Target], None]

_NEVER_DRAFTS = ("cards", "terms", "legality", "questions")


def table_planners(
    run: ImportRun, records: Records, *, is_alone: bool, placing: Sequence[Step] = ()
) -> list[Planner]:
    """They go after those of the books and patch notes that the records cite.

    `placing` completes records that name the rules or cards of this same import.
    """
    if run.options.draft:
        records = _drafts_only(run, records, is_alone)
    game = run.existing_game()
    if records.by_file().keys() - records.lists.keys():
        Lists(game, run.options).place(records)
    # Terms, errata and legality need only the cards. Rulings and questions need the errata too.
    stages: list[list[Step]] = [
        [plan_cards] * bool(records.cards),
        [attach_waiting] * bool(records.cards and game and is_waiting(game)),
        list(placing),
        [
            *[plan_terms] * bool(records.terms),
            *[plan_errata] * bool(records.errata),
            *[plan_legality] * bool(records.legality),
        ],
        # An erratum may give a card the name that something waits for.
        [attach_waiting] * bool(any(one.card for one in records.errata) and game and is_waiting(game)),
        [*[plan_rulings] * bool(records.rulings), *[plan_questions] * bool(records.questions)],
    ]
    stages = list(filter(None, stages)) or [[]]
    memories: dict[str, dict[str, object]] = {}

    def planner(steps: list[Step]) -> Planner:
        def fill(plan: Plan) -> None:
            target = Target(plan, records, memories)
            for step in steps:
                step(target)
            notices = target.notices
            if steps is stages[-1]:
                notices = [*records.notices, *notices]
                plan.remedies += records.remedies
                _remember(plan, records, memories, run)
            notices.sort(key=lambda one: (one.place.file, one.place.sheet, one.place.number))
            plan.notes += map(str, notices)

        return fill

    pictures = CardPictures(run, records.cards) if records.cards else None
    return [*map(planner, stages), *([pictures.plan] if pictures else [])]


def _remember(plan: Plan, records: Records, memories: dict[str, dict[str, object]], run: ImportRun) -> None:
    for listed in {one.key: one for one in records.lists.values() if not one.is_exported}.values():
        said = plan.remember({"marks": listed.marks} | memories.get(listed.key, {}))
        values = {"columns": listed.columns, "choices": listed.choices, "said_id": said}
        plan_source(plan, listed.key, listed.name, listed.kind, values, run)


def not_a_draft(run: ImportRun, kinds: str) -> InvalidInput:
    return InvalidInput(
        f"{run.report.source} holds {kinds}, which cannot be drafts.",
        code="not_a_draft",
        remedies=[
            Remedy("See what it would change", {"draft": False, "dry_run": True}),
            Remedy("Import it for readers to see", {"draft": False}),
        ],
    )


def _drafts_only(run: ImportRun, records: Records, is_alone: bool) -> Records:
    kinds = " and ".join(kind for kind in _NEVER_DRAFTS if getattr(records, kind))
    if not kinds:
        return records
    if is_alone and not (records.rulings or records.errata):
        raise not_a_draft(run, kinds)
    notice = Notice(Place(run.report.source), f"its {kinds} cannot be drafts, and were left out.")
    kept = replace(records, cards=[], terms=[], legality=[], questions=[], notices=[notice, *records.notices])
    return replace(kept, lists={name: one for name, one in kept.lists.items() if name in kept.by_file()})
