"""Planning prepared questions."""

from corpus.errors import InvalidInput
from corpus.folding import name_key
from importing.tables.planning.batch import Batch, Target
from rulings.models import PreparedQuestion
from rulings.prepared import Wordings


def plan_questions(target: Target) -> None:
    """One that the file had before keeps the wording that it was written for, even if it has lapsed."""
    stored = list(target.game.prepared_questions.all())
    batch = Batch(target, "questions", PreparedQuestion, stored)
    wordings = Wordings(target.rules.citer.rules_on(target.plan.options.effective))
    as_written = {(name_key(one.imported.get("text", "")), one.imported.get("rules")): one for one in stored}
    by_rule = {(name_key(one.text), one.lineage_id): one for one in stored if wordings.holds(one)}
    for record in target.records.questions:
        key, written = (
            name_key(record.question),
            "; ".join(f"{one.book} {one.text}".strip() for one in record.rules),
        )
        if known := as_written.get((key, written)):
            batch.see(known, record)
            continue
        found = [one for ref in record.rules for one in target.rules.find(ref, target.plan.options.effective)]
        if not (rules := [one.rule for one in found if one.rule]):
            target.notice(
                record.place, f"left out, because {found[0].remark if found else 'it names no rule'}."
            )
            continue
        for one in found:
            if not one.rule:
                target.notice(record.place, f"{one.remark}. The question was kept for its other rules.")
        try:
            question = wordings.question(record.question, rules)
        except InvalidInput as problem:
            target.notice(record.place, f"left out. {problem}")
            continue
        about = {"list": target.list_of(record.place), "rules": written}
        if twin := by_rule.get((key, question.lineage_id)):
            batch.see(twin, record)
        elif batch.add(question, record, {"text": question.text}, about, history=False):
            by_rule[key, question.lineage_id] = question
    batch.finish("questions")
