"""Markdown and HTML in a ruling become plain text, with its emphasis and links noted beside it."""

import html
import re
from dataclasses import dataclass, field

from importing.tables.parsing.markup import plain_text, unnested
from rulings.formatting import Part, Phrase, Style, phrase_at
from rulings.links import kinds_of

# While a text is cut up and cleaned, noncharacters stand where each style begins and ends.
STRONG, EM, LINK = ("\ufdd0", "\ufdd1"), ("\ufdd2", "\ufdd3"), ("\ufdd4", "\ufdd5")
SIGNS = "\ufdd0-\ufdd5"
OMITTED = "[…]"

_STYLES: dict[tuple[str, str], Style] = {STRONG: "strong", EM: "em", LINK: "link"}
_PAIRS = {sign: pair for pair in _STYLES for sign in pair}
_SIGN = re.compile(f"{LINK[0]}(\\d+){LINK[0]}|[{SIGNS}]")
_MOST_PHRASES = 200
_MOST_ADDRESS = 1000
_A_CORRECTION = 40  # characters: less that is struck out leaves no gap, as in "Draw <s>3</s> 2 cards"

_STRUCK = re.compile(
    r"<(s|del|strike)>((?:(?!<\1>).)*?)</\1>|(?<!~)~~(?=[^\s~])([^~\n]+)(?<=\S)~~", re.IGNORECASE | re.DOTALL
)
_TAGGED = re.compile(r"<(b|strong|i|em)(?:\s+[\w-]+=[^<>]*)?>((?:(?!<\1[\s>]).)+?)</\1>", re.I | re.DOTALL)
_ANCHOR = re.compile(
    r"""<a\s[^<>]*?\bhref=(?:"([^"<>]*)"|'([^'<>]*)'|([^\s<>]+))[^<>]*>((?:(?!<a\s).)+?)</a>""",
    re.IGNORECASE | re.DOTALL,
)
# "[action](once a turn)" is game text, so the address must look like one.
_LINKED = re.compile(
    r"\[((?:[^\[\]\n]|\[[^\[\]\n]{1,40}\]){1,300})\]\("
    r"((?:https?://|\.{0,2}/|#|(?:cards?|rules?)/|[\w./-]+(?=#\w|\.html?\b|\.md\b))"
    r"(?:[^\s()]|\([^\s()]*\))+|/\w+[/#][\w ]+)"
    r'(?: "[^"\n]*")?\)'
)
_BOLD = re.compile(r"(?<![\w*])\*\*(?=[^\s/])([^*\n]{1,2000})(?<=\S)\*\*(?!\*)")
_LOOSE_LABEL = re.compile(r"(?<!\S)\*\* (?=\w[^*\n]{0,40}:\*\*)")  # "** Note:**"
_STARRED = [
    (re.compile(r"(?<![\w*])\*\*\*(?=[^\s/])([^*\n]{1,2000})(?<=\S)\*\*\*(?!\*)"), (STRONG, EM)),
    (_BOLD, (STRONG,)),
    (
        re.compile(
            rf"(?<![\w*/+])\*(?=[^\W\d]|[(“\"'\[{SIGNS}])([^*\n]{{1,2000}})"
            rf"(?<=[\w.!?:)”\"'\]{SIGNS}])\*(?![\w/+])"
        ),
        (EM,),
    ),
    (_BOLD, (STRONG,)),
]


def unsigned(text: str) -> str:
    return _SIGN.sub("", text)


@dataclass
class Styled:
    """One cell or several, of one row."""

    addresses: list[str] = field(default_factory=list)
    struck: list[str] = field(default_factory=list)  # what was left out

    def signed(self, text: str) -> str:
        text = _STRUCK.sub(self._left_out, re.sub(f"[{SIGNS}]", "", text))
        text = _ANCHOR.sub(lambda a: self._link(a[4], html.unescape(a[1] or a[2] or a[3] or "")), text)
        text = _LINKED.sub(self._markdown_link, unnested(text))
        for _ in range(3 if "</" in text else 0):  # one inside another
            text = _TAGGED.sub(
                lambda tag: tag[2].join(STRONG if tag[1].lower() in ("b", "strong") else EM), text
            )
        text = _LOOSE_LABEL.sub("**", text)
        for pattern, pairs in _STARRED if "*" in text else ():
            opening, closing = ("".join(side) for side in zip(*pairs, strict=True))
            text = pattern.sub(rf"{opening}\1{closing}", text)
        return text

    def read(self, signed: str, part: Part) -> tuple[str, list[Phrase]]:
        """A style whose other end was cut off runs to that end of the text."""
        cleaned = plain_text(signed, keep_addresses=part == "answer")
        if part == "question":
            cleaned = re.sub(rf"(?<={LINK[1]}) \(https?://\S+\)", "", cleaned)
        text, at = "", 0
        begun: dict[tuple[str, str], tuple[int, str]] = {}
        spans: list[tuple[int, int, Style, str]] = []
        ended: set[tuple[str, str]] = set()
        for sign in _SIGN.finditer(cleaned):
            text, at = text + cleaned[at : sign.start()], sign.end()
            pair = _PAIRS[sign[0][0]]
            if sign[0][0] == pair[0]:
                begun.setdefault(pair, (len(text), self.addresses[int(sign[1])] if sign[1] else ""))
            elif pair in begun or pair not in ended:
                start, address = begun.pop(pair, (0, ""))
                spans.append((start, len(text), _STYLES[pair], address))
                ended.add(pair)
        text += cleaned[at:]
        spans += [(start, len(text), _STYLES[pair], address) for pair, (start, address) in begun.items()]
        shift, phrases = len(text) - len(text.lstrip()), []
        for start, end, style, address in sorted(spans)[:_MOST_PHRASES]:
            if (words := text[start:end].strip()) and (address or style != "link"):
                first = text.index(words, start) - shift
                phrases.append(phrase_at(text.strip(), first, first + len(words), part, style, address))
        return text.strip(), phrases

    def _left_out(self, struck: re.Match[str]) -> str:
        words = struck[2] or struck[3] or ""
        self.struck.append(plain_text(words, keep_addresses=False))
        return OMITTED if len(words) > _A_CORRECTION else ""

    def _markdown_link(self, link: re.Match[str]) -> str:
        """Whoever reads the plain text still needs the address of another site's page."""
        label, address = link[1], link[2]
        if not address.startswith("http") or "card" in kinds_of(address):
            return self._link(label, address)
        return address if label == address else f"{self._link(label, address)} ({address})"

    def _link(self, label: str, address: str) -> str:
        address = address.strip()
        if len(address) > _MOST_ADDRESS or not (kinds_of(address) or re.match(r"https?://", address)):
            return label
        self.addresses.append(address)
        return f"{LINK[0]}{len(self.addresses) - 1}{LINK[0]}{label}{LINK[1]}"
