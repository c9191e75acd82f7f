"""The game that a folder goes into, its books, and what the folder says of the game itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from django.db import transaction

from corpus.actions.items import save_item, validate
from corpus.models import Book, Game, Item, Symbol, VocabularyEntry
from corpus.naming import display_name, matching_book
from importing.merging import Values
from importing.plan import Plan, Planner
from importing.report import Outcome
from importing.run import ImportRun


@dataclass
class Profile:
    values: Values  # of the game's own fields
    vocabulary: list[Values] = field(default_factory=list)
    symbols: list[Values] = field(default_factory=list)
    rest: Values = field(default_factory=dict)  # kept, though no field holds it


def import_game(
    run: ImportRun,
    slug: str,
    planners: Callable[[], Sequence[Planner]],
    *,
    is_its_own: Callable[[Game], bool] = lambda game: False,
) -> None:
    """The options' game overrides the folder's slug, and a demo that has the slug makes way."""
    run.options = run.options.but(game=run.options.game or slug)
    demo = run.existing_game()
    if not demo or not demo.is_demo or is_its_own(demo):
        run.carry_out(planners())
        return
    with transaction.atomic():
        demo.name = f"{demo.name[:190]} (demo)"
        while Game.objects.filter(slug=demo.slug).exists():
            demo.slug += "-demo"
        save_item(demo, by=run.by, reason=run.reason)
        run.report.warnings.append(f"The demo game of that name is now {demo.slug}.")
        run.carry_out(planners())
        transaction.set_rollback(run.report.dry_run)


def plan_profile(plan: Plan, profile: Profile, books: dict[str, Values]) -> None:
    """`books` are by slug, the main one first. The game's `profile` holds what the folder last said."""
    game, stored = plan.game, list(plan.game.books.all())
    last, said = game.profile.get("imported", {}), {}
    is_frozen = plan.options.draft and stored  # Readers would see the change at once.
    for count, (slug, values) in enumerate(books.items()):
        book = matching_book(stored, slug) or Book(game=game, slug=slug, is_default=not (stored or count))
        if not (book.pk and is_frozen):
            _merge(plan, book, values, last.get(f"book {slug}", {}))
            said[f"book {slug}"] = values
    if is_frozen:
        return
    kinds: list[tuple[type[VocabularyEntry | Symbol], str, list[Values]]] = [
        (VocabularyEntry, "use", profile.vocabulary),
        (Symbol, "code", profile.symbols),
    ]
    for model, by, rows in kinds:
        present = {getattr(row, by): row for row in model.objects.filter(game=game)}
        for name, values in {values[by]: values for values in rows}.items():
            said[key := f"{model._meta.verbose_name} {name}"] = values
            if name in present or key not in last or plan.options.overwrite:
                _merge(plan, present.get(name) or model(game=game), values, last.get(key, {}))
            else:
                outcome: Outcome = "kept" if last[key] == values else "conflict"
                plan.show(model(**values), outcome, "existence", "deleted", name)
    made_up = {"name": game.name} if game.name in map(display_name, (game.slug, plan.options.game)) else {}
    _merge(plan, game, profile.values, made_up | last.get("game", {}))
    plan.put(game, {"profile": profile.rest | {"imported": last | said | {"game": profile.values}}})


def remember(plan: Plan, key: str, said: object) -> None:
    profile = plan.game.profile
    plan.put(plan.game, {"profile": profile | {"imported": profile.get("imported", {}) | {key: said}}})


def _merge(plan: Plan, item: Item, values: Values, last: Values) -> None:
    if item.pk is None:
        for name, value in values.items():
            setattr(item, name, value)
        plan.add(item)
    else:
        plan.merge(item, values, {name: getattr(type(item)(), name) for name in values} | last)
    if id(item) in plan.edits:
        validate(item)
