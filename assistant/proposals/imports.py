"""A proposed import: a draft edition or draft rulings to publish, or a plan to carry out."""

import hashlib
from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property
from typing import Any

from django.db import transaction
from django.db.models import Model
from django.utils import timezone

from assistant.models import Proposal
from assistant.proposals.base import Case, Line, Outcome, Showing, brief
from corpus.actions.editions import publish_edition
from corpus.actions.items import lock
from corpus.actors import Actor, account
from corpus.dates import today
from corpus.errors import Conflict
from corpus.folding import fingerprint
from corpus.models import Edition, Import
from importing.actions import drafts_of, is_trial, publish_draft, repeat_import, report_of
from importing.coming import coming_editions
from importing.options import Options, Upload, described
from importing.queueing import queue_import
from importing.report import OUTCOMES, Change, Report
from importing.run import ImportRun
from rulings.models import Ruling

# For this long, the same address counts as the same file.
FRESH = timedelta(minutes=10)
_CHANGES = 8  # on the page of proposals
_CITING = ("ruling", "erratum", "term", "question")  # the kinds of change that may name a rule

Status = Proposal.Status


@transaction.atomic
def propose_import(
    options: Options, *, by: Actor, files: Sequence[Upload], url: str, why: str
) -> tuple[Import, Outcome]:
    """The same file with the same options is not imported again while it waits, or once it is rejected."""
    if game := ImportRun(url, options, by=by).existing_game():
        lock(game)
    digests = [f"{file.name} {hashlib.sha256(file.data).hexdigest()}" for file in files]
    key = fingerprint(options.model_dump_json(exclude={"game"}), url, *digests)
    theirs = {"game": game} if game else {"proposed_by": account(by), "run__options__game": options.game}
    twins = Proposal.objects.filter(kind=Proposal.Kind.IMPORT, key=key, **theirs)
    if (twin := twins.last()) and twin.run and _stands(twin, twin.run):
        return twin.run, Outcome(twin, "repeated")
    former = twins.exclude(status__in=[Status.SETTLED, Status.IMPORTING]).last()
    if game:
        pending = game.proposals.filter(status__in=[Status.IMPORTING, Status.WAITING], run__isnull=False)
        options = options.but(after=sorted(pending.values_list("run", flat=True)))
    record = queue_import(options, by=by, files=files, url=url)
    proposal = Proposal.objects.create(
        game=record.game,
        kind=Proposal.Kind.IMPORT,
        status=Status.IMPORTING,
        summary=brief(record.name),
        why=why,
        subject=key,
        key=key,
        content=_inherited(former) if former else {},
        run=record,
        proposed_by=account(by),
    )
    return record, Outcome(proposal, "new")


def _stands(twin: Proposal, run: Import) -> bool:
    if run.status in (Import.Status.QUEUED, Import.Status.RUNNING):
        return True
    if run.url and twin.created_at < timezone.now() - FRESH:
        return False
    standing = twin.standing()
    if standing == Status.WAITING and twin.game:
        case = ImportCase(twin)
        return not (case.is_empty() or case.has_moved())
    return standing in (Status.WAITING, Status.REJECTED) and run.status == Import.Status.DONE


def _inherited(former: Proposal) -> dict[str, Any]:
    """The drafts of a withdrawn or stale proposal exist already, so importing its file again adds none."""
    if not (former.game and former.run):
        return {}
    is_stale = former.standing() == Status.WAITING and ImportCase(former).has_moved()
    if not (is_stale or former.status == Status.WITHDRAWN):
        return {}
    return former.content | {"revives": [*former.content.get("revives", []), former.run_id]}


def follow_import(proposal: Proposal, record: Import) -> None:
    """Its import has been saved, by a job or by an editor on the import's own page."""
    proposal.run, proposal.game = record, record.game
    if record.status == Import.Status.DONE and proposal.status not in (Status.REJECTED, Status.WITHDRAWN):
        if not is_trial(record) and not record.options.get("draft"):
            proposal.status = Status.ACCEPTED if proposal.status == Status.ACCEPTED else Status.SETTLED
        elif not (record.changes or _revives_drafts(proposal, record)):
            proposal.status = Status.SETTLED
        else:  # Also after it was accepted, if the site had moved and the job made a new plan.
            proposal.status, proposal.decided_by = Status.WAITING, None
            proposal.basis = ImportCase(proposal).basis() if record.game else ""
            _replace_earlier(proposal, record)
    proposal.save()


def _revives_drafts(proposal: Proposal, record: Import) -> bool:
    if is_trial(record) or not (record.game and proposal.content.get("revives")):
        return False
    case = ImportCase(proposal)
    return not (case.edition.is_public if case.edition else case.is_empty())


def _replace_earlier(proposal: Proposal, record: Import) -> None:
    """A corrected file for the same draft edition, or a newer plan from the same address."""
    earlier = Proposal.objects.filter(game=record.game, kind=proposal.kind, status=Status.WAITING)
    if record.edition_id:
        earlier.filter(run__edition=record.edition_id).exclude(pk=proposal.pk).update(status=Status.SETTLED)
    elif is_trial(record) and record.game:
        plans = earlier.filter(key=proposal.key, run__options__dry_run=True)
        plans.exclude(pk=proposal.pk).update(status=Status.SETTLED)


class ImportCase(Case):
    @cached_property
    def record(self) -> Import:
        if (record := Import.objects.filter(pk=self.proposal.run_id or 0).first()) is None:
            raise Conflict("Its import has been discarded.")
        return record

    @cached_property
    def report(self) -> Report:
        return report_of(self.record)

    @cached_property
    def options(self) -> Options:
        return Options.model_validate(self.record.options)

    @cached_property
    def edition(self) -> Edition | None:
        return self.record.edition

    @cached_property
    def drafts(self) -> list[Model]:
        if is_trial(self.record):
            return []
        revived = Import.objects.filter(pk__in=self.content.get("revives", []), status=Import.Status.DONE)
        return [draft for record in (*revived.order_by("pk"), self.record) for draft in drafts_of(record)]

    def is_empty(self) -> bool:
        return not (is_trial(self.record) or self.edition or self.drafts)

    def state(self) -> list[object]:
        """A plan needs none: the importer saves it only if it is still the same plan."""
        if not self.edition:
            return []
        # Its rules were matched with those of drafts too, so it stays sound when they are published with it.
        batch = Import.objects.filter(pk__in=[one.run_id for one in self.beside if one.run_id])
        own = [self.edition.pk, *filter(None, batch.values_list("edition", flat=True))]
        others = self.edition.book.editions.published().exclude(pk__in=own)
        return [*others.order_by("pk").values_list("pk", "effective_date")]

    def on_page(self) -> list[object]:
        edition = [self.edition.stamp, self.edition.version] if self.edition else []
        return [self.report.plan, *edition, *((one.pk, getattr(one, "version", 0)) for one in self.drafts)]

    def check(self) -> None:
        if self.record.error:
            raise Conflict(f"The import failed: {self.record.error}")
        if self.is_empty():
            raise Conflict("None of its drafts is left to publish.")
        if reasons := [reason for one in self.report.editions for reason in one.reasons]:
            raise Conflict(f"{' '.join(reasons)} To publish it anyway, open the edition.")

    def check_ready(self) -> None:
        """Its rule numbers were read as those of the editions that waited when it was sent."""
        if not any(change["kind"] in _CITING for change in self.record.changes):
            return
        day = max(self.options.effective or today(), today())
        for edition in coming_editions(self.game, self.options):
            if edition != self.edition and edition.position[0] <= day:
                raise Conflict(f"It can be accepted once {edition} is published.")

    def show(self) -> Showing:
        report = self.report
        tallies = [line.strip() for one in report.editions for line in one.lines(3)]
        tallies += [f"{plural.capitalize()}: {tally}" for plural, tally in report.counts.items()]
        lines = [Line("In all", "\n".join(tallies)), Line("From", self.record.url)]
        lines += [Line("Read", described(report.choices)), *self._changes()]
        lines.append(Line("Notes", "\n".join(report.warnings[:3])))
        return Showing(self._effect(), lines, [self.record, *filter(None, [self.edition])])

    def accept(self, by: Actor) -> None:
        if is_trial(self.record):
            chosen = self.options.but(game=self.game.slug, dry_run=False, plan=self.report.plan)
            repeat_import(self.record, chosen, by=by)
        if self.edition:
            publish_edition(self.edition, by=by, reason=self.reason)
        for draft in self.drafts:
            publish_draft(draft, by=by, reason=self.reason)

    def _changes(self) -> list[Line]:
        """Draft rulings as they read now. The plan lacks later edits, so an edited one is always shown."""
        rulings = [one for one in self.drafts if isinstance(one, Ruling)]
        if rulings and not self.edition:
            shown = [one for at, one in enumerate(rulings) if at < _CHANGES or one.version > 1]
            lines = [_draft_line(one) for one in shown]
            rest = len(self.drafts) - len(lines)
        else:
            lines = [_line(Change(**one)) for one in self.record.changes[:_CHANGES]]
            rest = len(self.record.changes) - len(lines)
        return [*lines, Line("More", f"The import’s page has {rest:,} more." if rest else "")]

    def _effect(self) -> str:
        if is_trial(self.record):
            return (
                "Imports it as drafts."
                if self.record.options.get("draft")
                else "Imports it, for readers to see."
            )
        if self.edition:
            start = self.edition.effective_date
            return f"Publishes {self.edition}, in force {f'from {start}' if start else 'at once'}."
        return f"Publishes its drafts ({len(self.drafts):,})."


def _draft_line(ruling: Ruling) -> Line:
    cited = ", ".join(dict.fromkeys(map(str, ruling.citations.all())))
    facts = [cited and f"Cites {cited}", ruling.date, ruling.source_name, ruling.source_url]
    said = " · ".join(map(str, filter(None, facts)))
    return Line(f"{ruling.get_authority_display()}: {ruling.question}", f"{ruling.answer}\n{said}".strip())


def _line(change: Change) -> Line:
    label = f"{OUTCOMES[change.outcome]}: {change.kind} {change.item[:100]}"
    if change.field:
        return Line(f"{label}, {change.field}", change.after, change.before)
    return Line(label, brief(change.after or change.before) or change.item)
