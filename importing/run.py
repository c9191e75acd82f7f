"""One import, from its first check to its record."""

from collections.abc import Sequence
from contextlib import suppress

from django.db import DatabaseError, IntegrityError, transaction

from corpus.access import holds, may_add_games, require
from corpus.actions.games import create_game
from corpus.actions.items import InvalidItem, lock
from corpus.actors import OPERATOR, Actor, account
from corpus.bulk import in_batches
from corpus.errors import Conflict, Forbidden, InvalidInput, Remedy
from corpus.folding import name_key
from corpus.models import Game, Import, Role, SourceFile
from corpus.models.base import Origin
from corpus.naming import display_name, slug_for
from corpus.progress import Progress, silent
from corpus.statistics import analyse
from importing.gallery import Gallery
from importing.journal import Journal
from importing.options import Options
from importing.plan import Plan, Planner
from importing.report import Report
from importing.writer import Writer
from rulings.models import Citation, Ruling

_LARGE = 5000  # rows
_MOVED = "The site has changed since that plan was made, so nothing was saved. This is the plan now."


class ImportRun:
    """Read and parse first, then give the planners to `carry_out`."""

    def __init__(
        self,
        name: str,
        options: Options,
        *,
        by: Actor,
        progress: Progress = silent,
        record: Import | None = None,
    ) -> None:
        self.options = options
        self.by = by
        self.progress = progress
        self.record = record
        self.url = record.url if record else ""
        self.seen: dict[str, str] = {}  # what its address served, for `Source.seen`
        self.gallery = Gallery()
        self.report = Report(source=name, dry_run=options.dry_run)

    @property
    def reason(self) -> str:
        """For the history of what it changes."""
        return f"Imported from {self.report.source}"

    def note_skipped(self, names: Sequence[str]) -> None:
        if names:
            listed = ", ".join(names[:10]) + (", …" if len(names) > 10 else "")
            self.report.warnings.append(f"Not imported ({len(names):,}): {listed}")

    def existing_game(self) -> Game | None:
        """The game to write to, or None if it will be made. Raises if the actor may do neither."""
        typed = self.options.game
        if not typed:
            raise InvalidInput(
                f"{self.report.source} names no game.",
                code="no_game",
                remedies=[Remedy("Say which game it belongs to", needs="game")],
            )
        game = Game.objects.filter(slug__in=[typed, slug_for(typed, "game")]).first()
        named = [
            found for found in Game.objects.managed_by(self.by) if name_key(found.name) == name_key(typed)
        ]
        game = game or (named[0] if len(named) == 1 else None)
        is_secret = game and (game.visibility == Game.Visibility.MEMBERS or game.is_unopened)
        if (game and is_secret and not holds(self.by, Role.CONTRIBUTOR, game)) or not (
            game or may_add_games(self.by)
        ):
            raise Forbidden(f"There is no game {typed} that you may change or add.")
        if game:
            is_draft = (self.options.draft or self.options.for_review) and not self.options.watch
            require(self.by, Role.CONTRIBUTOR if is_draft else Role.EDITOR, game)
            if game.archived:
                raise Conflict(f"{game.name} is archived. An owner can restore it in the admin.")
            if self.options.visibility not in (None, game.visibility):
                raise Conflict(
                    f"{game.name} exists, and its visibility is “{game.visibility}”. An import sets that "
                    "only for a new game: an owner can change it in the admin.",
                    code="game_exists",
                )
        return game

    def carry_out(self, planners: Sequence[Planner]) -> None:
        """Plan, and unless it is a dry run, apply the plans in one transaction.

        Planning holds no lock, except where a part needs what an earlier part writes, as rulings need their
        cards. Those parts are planned in the transaction, which a dry run rolls back.
        """
        self.progress("Planning", 0, 0)
        plans: list[Plan] = []
        if planned_on := self.existing_game():
            while len(plans) < len(planners) and not (plans and plans[-1].writes):
                plans.append(self._plan(planned_on, planners[len(plans)]))
            if len(plans) == len(planners) and (self.options.dry_run or not plans[-1].writes):
                self._conclude(planned_on, plans, None)
                return
        self.progress("Saving", 0, 0)
        with transaction.atomic():
            game = self.existing_game() or self._new_game()
            lock(game)
            game.refresh_from_db()
            if planned_on and planned_on.stamp == game.stamp:
                game = planned_on
            else:
                plans = []
            writer = Writer(Journal(was_unopened=game.is_unopened), self.reason, Origin.IMPORT)
            for count, planner in enumerate(planners):
                if count == len(plans):
                    plans.append(self._plan(game, planner))
                writer.apply(plans[count])
                writer.journal.versions |= plans[count].versions
            self._conclude(game, plans, writer.journal)
            transaction.set_rollback(self.report.dry_run)
        if self.report.dry_run:
            self._save_record(self.existing_game(), None)
        elif len(writer.journal.rows) > _LARGE:
            with suppress(DatabaseError):  # The import is saved, and this is done daily too.
                analyse()

    def _plan(self, game: Game, planner: Planner) -> Plan:
        plan = Plan(game, self.options, self.by)
        planner(plan)
        return plan

    def _conclude(self, game: Game, plans: Sequence[Plan], journal: Journal | None) -> None:
        report = self.report
        report.game, report.dry_run = game.slug, self.options.dry_run
        for plan in plans:
            report.editions += [one for _, one in plan.editions]
            report.counts |= plan.counts
            report.warnings += plan.notes
            for remedy in plan.remedies:
                if remedy not in report.remedies:
                    report.remedies.append(remedy)
        report.warnings = list(dict.fromkeys(report.warnings))
        report.affected = _affected(plans, journal)
        report.close([change for plan in plans for change in plan.changes])
        if not self.options.overwrite and report.outcomes.keys() & {"conflict", "kept"}:
            report.remedies.append(Remedy("Let the file win over the site", {"overwrite": True}))
        if "held" in report.outcomes:
            report.remedies.append(Remedy("Change what readers see too", {"draft": False}))
        if self.options.plan not in ("", report.plan):
            self.options, report.dry_run = self.options.but(dry_run=True), True
            report.warnings.insert(0, _MOVED)
        if journal is None or not report.dry_run:
            editions = [edition for plan in plans for edition, _ in plan.editions if edition.pk]
            self._save_record(game, journal, editions[-1].pk if editions and not report.dry_run else None)

    def _new_game(self) -> Game:
        typed = self.options.game
        game = Game(slug=slug_for(typed, "game"), name=display_name(typed), is_unopened=True)
        game.visibility = self.options.visibility or game.visibility
        try:
            return create_game(game, by=self.by)
        except (IntegrityError, InvalidItem):
            if made := self.existing_game():  # Another import has just made it.
                return made
            raise

    def _save_record(self, game: Game | None, journal: Journal | None, edition_id: int | None = None) -> None:
        """With a journal, in the import's own transaction, so that a job which runs twice finds it done."""
        wrote = journal is not None and bool(journal.rows or journal.outlines)
        if not (self.record or wrote):
            return
        record = self.record or Import(
            name=self.report.source[:300],
            url=self.url,
            created_by=account(self.by),
            by_operator=self.by is OPERATOR,
        )
        record.game, record.edition_id, record.status = game, edition_id, Import.Status.DONE
        record.options = self.options.but(plan="").model_dump(mode="json")
        record.report = self.report.model_dump(mode="json")
        record.changes = record.report.pop("changes")
        record.journal = journal.stored() if journal and wrote else {}
        record.step = record.error = ""
        record.save()
        if journal:
            keep_replaced_files(record, journal)
        self.record = record


def keep_replaced_files(record: Import, journal: Journal) -> None:
    for batch in in_batches(SourceFile.objects.only("pk"), journal.replaced_files()):
        record.replaced_sources.add(*batch)


def _affected(plans: Sequence[Plan], journal: Journal | None) -> list[str]:
    """The published rulings that cite a wording which changes."""
    citations = Citation.objects.filter(ruling__status=Ruling.Status.PUBLISHED).select_related("ruling")
    citations = citations.exclude(kind=Citation.Kind.MENTION)
    batches = [
        *in_batches(citations, {pk for plan in plans for pk in plan.reworded_rules}, "lineage"),
        *in_batches(citations, {pk for plan in plans for pk in plan.reworded_cards}, "card"),
    ]
    rulings = {citation.ruling_id: str(citation.ruling) for batch in batches for citation in batch}
    own = set(journal.created(Ruling)) if journal else set()
    return [rulings[pk] for pk in sorted(rulings) if pk not in own]
