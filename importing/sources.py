"""Planning what a source is to remember."""

from corpus.access import holds
from corpus.models import Role, Source
from importing.merging import Values
from importing.plan import Plan
from importing.run import ImportRun


def plan_source(plan: Plan, key: str, name: str, kind: str, values: Values, run: ImportRun) -> None:
    """It keeps the name of its first file. Only an editor changes how it is read."""
    source = plan.game.sources.filter(key=key).first()
    if source is None:
        source = plan.add(Source(game=plan.game, key=key, name=name[-300:], kind=kind), shown=False)
    else:
        plan.restated.append(source)
        if "choices" in values and not holds(plan.by, Role.EDITOR, plan.game):
            values = values | {"choices": source.choices}
    if run.url and (plan.options.watch or run.url == source.url or not source.watched):
        is_news = run.seen and run.seen["sha256"] != source.seen.get("sha256")
        values = values | {"url": run.url, "seen": run.seen if is_news else source.seen}
    plan.put(source, values, shown=False)
    plan.put(source, {"watched": source.watched or plan.options.watch})
