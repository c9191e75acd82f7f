"""An editor who acts at random, through the real write operations, and tells the model what each means."""

import itertools
from datetime import date, timedelta

import pytest

from corpus.actions.items import save_item
from corpus.errors import Conflict
from corpus.models import Format, Legality, Section
from rulings.actions.errata import revoke_erratum, save_erratum
from rulings.actions.history import revert_item
from rulings.actions.rulings import (
    confirm_ruling,
    publish_ruling,
    save_ruling,
    supersede_ruling,
    withdraw_ruling,
)
from rulings.models import Erratum, Ruling
from tests.making import add_card, add_member, lineage, publish
from tests.sequences import model
from tests.sequences.model import CARD, CHAPTER_OF

FIRST_DAY = date(2031, 6, 15)
DAYS = [FIRST_DAY + timedelta(days=days) for days in (-20, -10, 0, 1, 10)]
TEXTS = {
    "ships": "Ships that lie at anchor pay one {} to the master of the port each evening.",
    "storms": "Storms wreck every {} left on the open quay, unless a sailor guards it.",
    "traders": "Traders may swap a {} for grain at any stall before the bell is rung.",
    CARD: "Look at the top {} of the deck.",
}
WEIGHTS = {
    "add_ruling": 3,
    "publish": 2,
    "edit": 3,
    "confirm": 2,
    "withdraw": 1,
    "supersede": 3,
    "redate": 2,
    "revert": 2,
    "add_erratum": 3,
    "revoke": 2,
    "ban_or_lift": 1,
    "change_ban": 1,
    "revert_ban": 1,
    "new_edition": 2,
    "deprecate": 1,
    "wait": 1,
}


class Editor:
    def __init__(self, book, random):
        self.book, self.game, self.random = book, book.game, random
        self.by = add_member(self.game, "editor")
        self.words = ("".join(letters) for letters in itertools.product(*["bdgkmz", "aiou"] * 3))
        self.model = model.Model(FIRST_DAY, next(self.words))
        self.versions = []  # of rulings and bans: the item, its entry in the history, and what it said
        self.subject = CARD  # of the latest step
        self.card = add_card(self.game, "Scout", TEXTS[CARD].format(self.model.card_word))
        self.format = save_item(Format(game=self.game, name="Standard", slug="standard"), by=self.by)
        self._publish_edition(date.min, {rule: next(self.words) for rule in CHAPTER_OF})
        self.targets = {rule: lineage(book, self.model.edition(FIRST_DAY).refs[rule]) for rule in CHAPTER_OF}
        self._add_ban("legal", None)
        self._add_ruling("ships", None, "published")

    def step(self):
        """A failing test shows what is printed."""
        [name] = self.random.choices(list(WEIGHTS), list(WEIGHTS.values()))
        print(name, getattr(self, name)())

    def add_ruling(self):
        self.subject, day = self.random.choice(list(TEXTS)), self.random.choice([None, *DAYS])
        if self.model.wording(self.subject, day or self.model.today):
            return self._add_ruling(
                self.subject, day, self.random.choice(["published", "published", "draft"])
            )

    def publish(self):
        row, ruling = self._a_ruling()
        publish_ruling(row, by=self.by)
        if ruling.status == "withdrawn" and ruling.replacement:
            ruling.status = "superseded"
        else:
            ruling.status, ruling.replacement = "published", None
        return row.pk

    def edit(self):
        """Whoever rewords a sound ruling, or ticks the box, vouches for it under the wording in force."""
        (row, ruling), checked = self._a_ruling(), self.random.random() < 0.5
        wording = self._reviewed_wording(ruling)
        was_sound = (wording, ruling.answer) in ruling.confirmed
        row.answer = ruling.answer = f"The judges say {next(self.words)}."
        self._keep_version(save_ruling(row, by=self.by), answer=ruling.answer, start=row.date)
        if checked:
            confirm_ruling(row, by=self.by)
        if checked or was_sound:
            ruling.confirmed.add((wording, ruling.answer))
        return row.pk, checked

    def confirm(self):
        row, ruling = self._a_ruling()
        confirm_ruling(row, by=self.by)
        ruling.confirmed.add((self._reviewed_wording(ruling), ruling.answer))
        return row.pk

    def withdraw(self):
        row, ruling = self._a_ruling()
        withdraw_ruling(row, by=self.by)
        ruling.status = "withdrawn"
        return row.pk

    def supersede(self):
        (old_row, old), (new_row, new) = self._a_ruling(), self._a_ruling()
        has_ended = old.is_replaced(date.max) or new.is_replaced(date.max)
        if old is new or has_ended or not old.is_published or new.status == "withdrawn":
            with pytest.raises(Conflict):
                supersede_ruling(old_row, new_row, by=self.by)
            return "refused"
        supersede_ruling(old_row, new_row, by=self.by)
        old.status, old.replacement = "superseded", new
        new.status, new.replacement, new.start = "published", None, new.start or self.model.today
        return old_row.pk, new_row.pk

    def redate(self):
        row, ruling = self._a_ruling()
        row.date = ruling.start = self.random.choice([None, *DAYS])
        self._keep_version(save_ruling(row, by=self.by), answer=ruling.answer, start=ruling.start)
        return row.pk, row.date

    def revert(self):
        return self._revert(*self._a_ruling())

    def add_erratum(self):
        self.subject, day = self.random.choice(list(TEXTS)), self.random.choice(DAYS)
        if before := self.model.wording(self.subject, day):
            target = {"card": self.card} if self.subject == CARD else {"lineage": self.targets[self.subject]}
            row = Erratum(game=self.game, before=before, after=next(self.words), effective_date=day, **target)
            save_erratum(row, by=self.by)
            self.model.errata[row.pk] = model.Erratum(self.subject, before, row.after, day)
            return self.model.errata[row.pk]

    def revoke(self):
        if self.model.errata:
            pk, erratum = self.random.choice(list(self.model.errata.items()))
            day = self.random.choice([day for day in DAYS if day >= erratum.start])
            self.subject, row = erratum.subject, Erratum.objects.get(pk=pk)
            if day < erratum.revoked <= self.model.today:
                with pytest.raises(Conflict):
                    revoke_erratum(row, by=self.by, day=day)
            else:
                revoke_erratum(row, by=self.by, day=day)
                erratum.revoked = min(erratum.revoked, day)
            return pk, day

    def ban_or_lift(self):
        return self._add_ban(self.random.choice(["banned", "legal"]), self.random.choice(DAYS))

    def change_ban(self):
        row, ban = self._a_ban()
        row.status = ban.status = self.random.choice(["banned", "restricted", "legal"])
        self._keep_version(save_item(row, by=self.by), status=ban.status)
        return row.pk, ban.status

    def revert_ban(self):
        return self._revert(*self._a_ban())

    def new_edition(self):
        """Each rule keeps its printed word, takes in its errata, or is reworded."""
        day, words = self.random.choice(DAYS), {}
        for rule, printed in self.model.edition(day).words.items():
            words[rule] = self.random.choice(
                [printed, self.model.wording(rule, day) or printed, next(self.words)]
            )
        return self._publish_edition(day, words)

    def deprecate(self):
        """Or restore."""
        pk, edition = self.random.choice(list(self.model.editions.items()))
        self.subject = self.random.choice(list(CHAPTER_OF))
        part = self.random.choice([self.subject, CHAPTER_OF[self.subject]])
        section = Section.objects.get(edition=pk, ref=edition.refs[part])
        section.deprecated = part not in edition.deprecated
        save_item(section, by=self.by)
        edition.deprecated ^= {part}
        return pk, part

    def wait(self):
        self.model.today += timedelta(days=1)
        return self.model.today

    def _publish_edition(self, day, words):
        first, refs, rules = self.random.randint(1, 3), {}, {}
        for number, chapter in enumerate(dict.fromkeys(CHAPTER_OF.values()), first):
            refs[chapter], rules[str(number)] = str(number), (chapter.capitalize(), "")
            for place, rule in enumerate((rule for rule in words if CHAPTER_OF[rule] == chapter), 1):
                refs[rule] = f"{number}.{place}"
                rules[refs[rule]] = TEXTS[rule].format(words[rule])
        row = publish(self.book, f"v{len(self.model.editions)}", rules, None if day == date.min else day)
        self.model.editions[row.pk] = model.Edition(day, refs, words)
        return self.model.editions[row.pk]

    def _add_ruling(self, subject, day, status):
        question, answer = f"Is {next(self.words)} allowed?", f"The judges say {next(self.words)}."
        row = Ruling(game=self.game, question=question, answer=answer, date=day, status=status)
        cited = {"cards": [self.card]} if subject == CARD else {"rules": [self.targets[subject]]}
        self._keep_version(save_ruling(row, by=self.by, **cited), answer=answer, start=day)
        confirmed = {(self.model.wording(subject, day or self.model.today), answer)}
        self.model.rulings[row.pk] = model.Ruling(subject, question, answer, day, status, None, confirmed)
        return row.pk, subject, day, status

    def _add_ban(self, status, day):
        row = Legality(game=self.game, format=self.format, card=self.card, status=status, effective_date=day)
        self._keep_version(save_item(row, by=self.by), status=status)
        self.subject, self.model.bans[row.pk] = CARD, model.Ban(status, day or date.min)
        return row.pk, status, day

    def _a_ruling(self):
        pk, ruling = self.random.choice(list(self.model.rulings.items()))
        self.subject = ruling.subject
        return Ruling.objects.get(pk=pk), ruling

    def _a_ban(self):
        pk, ban = self.random.choice(list(self.model.bans.items()))
        self.subject = CARD
        return Legality.objects.get(pk=pk), ban

    def _reviewed_wording(self, ruling):
        return self.model.wording(ruling.subject, max(self.model.today, ruling.start or date.min))

    def _keep_version(self, row, **said):
        self.versions.append((row, row.history.latest("history_id").history_id, said))

    def _revert(self, row, item):
        _, history_id, said = self.random.choice([one for one in self.versions if one[0] == row])
        revert_item(row, history_id, by=self.by)
        vars(item).update(said)
        return row.pk, said
