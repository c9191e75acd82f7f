"""Makes up a book in a random numbering scheme, and prints it in each format."""

import html
import io
import random
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field

import docx

from corpus.numerals import to_letters, to_roman
from tests.pdf_making import make_pdf

WORDS = (  # noqa: SIM905
    "player card deck token turn round score board piece hand pile judge line ball team draws moves places "
    "takes counts before after unless while each every other first last red blue spare"
).split(" ")

# Each level's label. {p} is the parent's number, and {n}, {a}, {A}, {i} and {I} are its own.
SCHEMES = {
    "dotted": ["{n}.", "{p}.{n}.", "{p}.{n}.", "{p}.{n}."],
    "dotted without stops": ["{n}", "{p}.{n}", "{p}.{n}", "({a})"],
    "hundreds": ["{h}.", "{p}.{n}.", "{p}{a}"],
    "alternating": ["{h}.", "{p}.{n}.", "{p}.{a}.", "{p}.{n}."],
    "two places": ["{n}.00", "{p}.{n:02}", "({a})", "({n})", "({A})"],
    "run together": ["Article {n}:", "{p}{a})", "{p}{n})", "{p}{a})"],
    "hyphenated": ["{n}.", "{p}-{n}.", "{p}-{n}."],
    "worded": ["Rule {n}", "Section {I}", "{a}.", "({n})"],
    "three words": ["Chapter {I}", "Section {n}", "Article {n}.", "({a})", "({i})"],
    "laws": ["Law {n}", "{n}.", "{a})", "{i}."],
    "outline": ["{I}.", "{A}.", "{n}.", "{a}."],
    "articles": ["Article {n}", "{p}.{n}", "{p}.{n}", "{a}."],
}


@dataclass
class Rule:
    label: str
    title: str = ""
    paragraphs: list[str] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)
    children: list["Rule"] = field(default_factory=list)


def make_book(seed: int) -> list[Rule]:
    return _Author(seed).rules(0, "")


class _Author:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.scheme = list(SCHEMES.values())[seed % len(SCHEMES)]
        self.titled_levels = 1 + sum(form[0].isalpha() for form in self.scheme[1:])
        self.numbers: list[str] = []

    def rules(self, depth: int, parent: str) -> list[Rule]:
        form, rules, n = self.scheme[depth], [], 0
        for _ in range(self.random.choice([2, 2, 3, 3, 4, 11 if depth else 3])):
            n += 2 if "{p}" in form and self.random.random() < 0.1 else 1
            a, i = to_letters(n), to_roman(n)
            rule = Rule(form.format(p=parent, n=n, h=99 + n, a=a, A=a.upper(), i=i, I=i.upper()))
            number = rule.label.split(" ")[-1].rstrip(".:)").removesuffix(".00")
            if depth < self.titled_levels:
                rule.title = " ".join(self.random.sample(WORDS, 2)).title()
            if depth + 1 < len(self.scheme) and self.random.random() < 0.9 / (depth + 1):
                rule.children = self.rules(depth + 1, number)
            if not (rule.title and rule.children):
                rule.paragraphs = [self.paragraph() for _ in range(self.random.choice([1, 1, 1, 2]))]
                rule.examples = [f"Example: {self.paragraph()}"] * (self.random.random() < 0.1)
            if "{p}" in form:
                self.numbers.append(number)
            rules.append(rule)
        return rules

    def paragraph(self) -> str:
        return " ".join(self.sentence() for _ in range(self.random.randint(1, 3)))

    def sentence(self) -> str:
        """With the numbers that mislead when they are wrapped to the start of a line."""
        words = self.random.choices(WORDS, k=self.random.randint(4, 12))
        luck = self.random.random()
        if luck < 0.15 and self.numbers:
            words.append(f"under rule {self.random.choice(self.numbers)}")
        elif luck < 0.25:
            words.insert(2, f"{self.random.randint(1, 4)}.{self.random.randint(1, 9)} metres")
        return " ".join(words).capitalize() + "."


def blocks(rules: list[Rule], depth: int = 1) -> Iterator[tuple[int, str]]:
    """Each paragraph, with its heading level or 0."""
    for rule in rules:
        first, *others = [rule.title, *rule.paragraphs] if rule.title else rule.paragraphs
        yield depth if rule.title else 0, f"{rule.label} {first}"
        yield from ((0, paragraph) for paragraph in (*others, *rule.examples))
        yield from blocks(rule.children, depth + 1)


def as_text(book: list[Rule]) -> bytes:
    return "\n\n".join(text for _, text in blocks(book)).encode()


def as_wrapped_text(book: list[Rule]) -> bytes:
    return "\n\n".join(textwrap.fill(text, 64, break_on_hyphens=False) for _, text in blocks(book)).encode()


def as_markdown(book: list[Rule]) -> bytes:
    parts, in_item = [], False
    for level, text in blocks(book):
        continues = in_item and not level and text.partition(" ")[0].rstrip(":").isalpha()
        in_item = continues or (not level and text.partition(". ")[0].isdigit())
        parts.append(f"    {text}" if continues else f"{'#' * level} {text}".lstrip())
    return "\n\n".join(parts).encode()


def as_html(book: list[Rule]) -> bytes:
    tagged = ((f"h{level}" if level else "p", html.escape(text)) for level, text in blocks(book))
    return "".join(f"<{tag}>{text}</{tag}>" for tag, text in tagged).encode()


def as_docx(book: list[Rule]) -> bytes:
    document, file = docx.Document(), io.BytesIO()
    for level, text in blocks(book):
        document.add_paragraph(text, f"Heading {level}" if level else None)
    document.save(file)
    return file.getvalue()


def as_pdf(book: list[Rule]) -> bytes:
    pages: list[list[str]] = [[]]
    for level, text in blocks(book):
        lines = (
            [f"{'#' * min(level, 2)} {text}"] if level else textwrap.wrap(text, 90, break_on_hyphens=False)
        )
        if len(pages[-1]) + len(lines) > 46:
            pages.append([])
        pages[-1] += [*lines, ""]
    return make_pdf(pages)


FORMATS = {
    "book.txt": as_text,
    "wrapped.txt": as_wrapped_text,
    "book.md": as_markdown,
    "book.html": as_html,
    "book.docx": as_docx,
    "book.pdf": as_pdf,
}
