"""A generated card game, as the files that a community would import."""

import json
import random
from itertools import accumulate
from pathlib import Path

CARDS, RULINGS = 30_000, 75_000
FORMATS = ("open", "vintage", "draft", "duel")  # Each card has a status in each, so 120,000 in all.
RULES = [f"{chapter}.{rule}" for chapter in range(1, 21) for rule in range(1, 16)]

_SYLLABLES = [
    start + end for start in "bdfgklmnprstvz" for end in ("a", "e", "i", "o", "u", "an", "or", "il")
]
_PLAIN = [
    "the",
    "a",
    "you",
    "may",
    "of",
    "to",
    "when",
    "this",
    "card",
    "each",
    "your",
    "and",
    "if",
    "then",
    "its",
    "from",
    "target",
    "turn",
    "draw",
]


class Writer:
    def __init__(self) -> None:
        self.chance = random.Random(0)
        self.words = [*_PLAIN, *(self.word() for _ in range(8000))]
        self.weights = list(accumulate(1 / rank for rank in range(1, len(self.words) + 1)))

    def word(self) -> str:
        return "".join(self.chance.choices(_SYLLABLES, k=3))

    def sentence(self, length: int, end: str = ".") -> str:
        return (
            " ".join(self.chance.choices(self.words, cum_weights=self.weights, k=length)).capitalize() + end
        )

    def card(self, number: int) -> dict[str, object]:
        statuses = self.chance.choices(["legal", "not_legal", "banned"], [70, 29, 1], k=len(FORMATS))
        return {
            "oracle_id": f"card-{number}",
            "name": f"{self.word()} {self.word()}".title(),
            "type_line": self.chance.choice(["Unit", "Spell", "Relic", "Place"]),
            "text": self.sentence(22),
            "cost": self.chance.randrange(9),
            "guild": self.chance.choice(["Rower", "Fisher", "Smith"]),
            "set_name": f"Set {number // 300}",
            "collector_number": str(number % 300),
            "legalities": dict(zip(FORMATS, statuses, strict=True)),
        }

    def ruling(self, cards: int) -> dict[str, object]:
        return {
            "card_id": f"card-{self.chance.randrange(cards)}",
            "question": self.sentence(9, "?"),
            "answer": self.sentence(24),
            "rules": self.chance.choice(RULES) if self.chance.random() < 0.1 else "",
            "date": f"202{self.chance.randrange(5)}-0{self.chance.randrange(1, 10)}-15",
        }


def write_game(folder: Path, share: float) -> tuple[Path, Path, Path]:
    """Its rulebook, cards and rulings, at this share of the full size."""
    writer, cards = Writer(), int(CARDS * share)
    lines = []
    for ref in RULES:
        chapter, rule = ref.split(".")
        lines += [f"# {chapter}. {writer.word().title()}"] * (rule == "1") + [f"{ref} {writer.sentence(30)}"]
    texts = {
        "rules.md": "\n\n".join(lines),
        "cards.jsonl": "\n".join(json.dumps(writer.card(number)) for number in range(cards)),
        "rulings.jsonl": "\n".join(json.dumps(writer.ruling(cards)) for _ in range(int(RULINGS * share))),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    book, card_list, rulings = (folder / name for name in texts)
    return book, card_list, rulings
