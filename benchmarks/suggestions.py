"""How often the rules suggested for a ruling are those that it cites, when it is taken to cite none.

    python -m benchmarks.suggestions GAME [--keep-words]

It reads the site in RULESITE_DATA_DIR. Rule numbers and the words of links to rules are first cut out of each
ruling. A suggestion is right if it is a cited rule, its parent, or anywhere under one.
"""

import argparse
import os
import time
from typing import TYPE_CHECKING

import django

if TYPE_CHECKING:
    from corpus.tree import Rule
    from rulings.models import Ruling


def without_citations(ruling: "Ruling", *, keep_words: bool) -> str:
    from rulings.formatting import labels_by_address

    text, labels = f"{ruling.question}\n{ruling.answer}".strip(), labels_by_address(ruling.formatting)
    for citation in ruling.citations.exclude(lineage=None):
        if not citation.link:
            text = text.replace(citation.cited_as, "")
        elif not keep_words:
            text = text.replace(labels.get(citation.link, ""), "")
    return text


def is_right(rule: "Rule", cited: list["Rule"]) -> bool:
    return any(rule in (one, one.parent) or one in rule.ancestors for one in cited)


def measure(slug: str, *, keep_words: bool) -> None:
    from assistant.search.nearest_rules import NearestRules
    from corpus.dates import today
    from corpus.models import Game
    from rulings.in_force import RulesInForce
    from rulings.suggesting import best_rules

    game = Game.objects.get(slug=slug)
    rules = RulesInForce(game, today())
    truth = {
        ruling: cited
        for ruling in game.rulings.order_by("pk")
        if (
            cited := [
                r for one in ruling.citations.filter(kind="rule") if (r := rules.locate(one.lineage_id))
            ]
        )
    }
    texts, search = [without_citations(ruling, keep_words=keep_words) for ruling in truth], NearestRules(game)
    started = time.process_time()
    found = list(map(search.of, texts))
    print(f"{len(truth)} rulings, {(time.process_time() - started) / len(truth) * 1000:.0f} ms of CPU each")
    marks = [
        [is_right(rule, cited) for rule in best_rules(candidates, rules)]
        for candidates, cited in zip(found, truth.values(), strict=True)
    ]
    scores = [max((one.score for one in candidates), default=0) for candidates in found]
    by_score = [marks[at] for at in sorted(range(len(marks)), key=lambda at: -scores[at])]
    for name, part in (("All", marks), ("The best-scoring third", by_score[: len(marks) // 3])):
        first, any_one = sum(any(one[:1]) for one in part), sum(map(any, part))
        print(f"{name}: the first is right for {first} of {len(part)}, and one of those shown for {any_one}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("game")
    parser.add_argument("--keep-words", action="store_true", help="leave the words of links in")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "rulesite.settings")
    django.setup()
    measure(options.game, keep_words=options.keep_words)


if __name__ == "__main__":
    main()
