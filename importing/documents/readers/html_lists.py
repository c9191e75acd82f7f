"""The numbers that a browser puts before the items of an <ol>."""

import re
from collections.abc import Iterable

from lxml.html import HtmlElement

from corpus.numerals import to_letters, to_roman

_TYPES = {"a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman", "1": "decimal"}
_LIST_STYLE = re.compile(
    r"list-style(?:-type)?\s*:[^;}]*?((?:lower|upper)-(?:alpha|latin|roman)|decimal|none)"
)
_CSS_STEP = re.compile(r"(\w*)(?:([.#])([\w-]+))?")


class ListStyles:
    """What a page's own style sheets say about its lists."""

    def __init__(self, sheets: Iterable[str]) -> None:
        self._rules: list[tuple[list[str], str]] = []
        self.dotted = False  # items show their ancestors' numbers too: 1.2.3
        for block in re.sub(r"/\*.*?\*/", "", " ".join(sheets), flags=re.S).split("}"):
            selectors, _, body = block.rpartition("{")
            self.dotted |= "counters(" in body
            if style := _LIST_STYLE.search(body):
                for selector in selectors.split(","):
                    steps = [step for step in selector.replace(">", " ").split() if step != "li"]
                    if steps and all(_CSS_STEP.fullmatch(step) for step in steps):
                        self._rules.append((steps, style[1]))
        self._rules.sort(key=lambda rule: (sum(not step.isalnum() for step in rule[0]), len(rule[0])))

    def of(self, element: HtmlElement) -> str:
        if own := _LIST_STYLE.search(element.get("style", "")):
            return own[1]
        for steps, style in reversed(self._rules):
            ancestors = element.iterancestors()
            if _matches(element, steps[-1]) and all(
                any(_matches(ancestor, step) for ancestor in ancestors) for step in reversed(steps[:-1])
            ):
                return style
        return _TYPES.get(element.get("type", ""), "decimal")


def _matches(element: HtmlElement, step: str) -> bool:
    tag, sign, name = _CSS_STEP.findall(step)[0]
    named = not sign or name in element.get("class" if sign == "." else "id", "").split()
    return named and tag in ("", element.tag)


class ListCounter:
    def __init__(self, element: HtmlElement, styles: ListStyles, outer: "ListCounter | None") -> None:
        self._ordered = element.tag == "ol"
        self._style = styles.of(element) if self._ordered else "none"
        self._step = 1 if element.get("reversed") is None else -1
        first = 1 if self._step == 1 else len(element.findall("li"))
        self._value = _integer(element.get("start"), first) - self._step
        self._dotted = styles.dotted and self._style in ("none", "decimal")
        self._prefix = outer.label if outer and self._dotted else ""
        self.label: str = ""

    def advance(self, item: HtmlElement) -> str:
        """The item's number, or "" for a bullet."""
        self._value = _integer(item.get("value"), self._value + self._step)
        style = _TYPES.get(item.get("type", ""), self._style)
        if not self._ordered or (style == "none" and not self._dotted):
            return ""
        number = str(self._value)
        if style.startswith(("lower", "upper")):
            number = to_roman(self._value) if style.endswith("roman") else to_letters(self._value)
        self.label = (
            item.get("data-label") or f"{self._prefix}{number.upper() if 'upper' in style else number}."
        )
        return self.label


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"-?\d{1,9}", text.strip()) else default
