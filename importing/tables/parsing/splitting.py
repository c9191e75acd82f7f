"""One entry of an FAQ may hold several questions, or a list of separate notes. Each is a ruling."""

import re
from dataclasses import dataclass

from importing.tables.parsing.styled import OMITTED, SIGNS, STRONG, unsigned

_S = f"[{SIGNS}]*"


def _marker(words: str) -> str:
    return rf"{_S}(?:{words})(?: ?\d{{1,3}})?{_S} ?[:：]{_S}"


_QUESTION, _ANSWER = _marker("Q|Question|Frage|Pregunta"), _marker("A|Answer|Antwort|Réponse|Respuesta")
_BULLET = re.compile(r"[-*•] +")
_ASKS = re.compile(rf"(?:[-*•] +|\d{{1,3}}[.)] +|#+ +)?(?:{re.escape(OMITTED)}\s*)?{_QUESTION}\s*")
_BOLD_A = rf"(?<=\? ){'A'.join(STRONG)} "  # with its colon forgotten
_ANSWERS = re.compile(rf"(?:(?:^[-*•] +|(?<!\S)){_ANSWER}|{_BOLD_A})\s*", re.MULTILINE)
_ASKS_IN_LINE = re.compile(rf"(?<=[.!?)”\"]) +(?={_QUESTION})")
_GOES_ON = re.compile(r"[-*•] +(?:(?i:follow[- ]?up\b|(?:for )?example\b)|A(?:nswer)?:)")
_HTML_BREAK = re.compile(r"\s*(?:</?(?:p|div|ul|ol)>|</li>|<br ?/?>)\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Piece:
    question: str
    answer: str


def pieces_of(question: str, answer: str) -> list[Piece]:
    """Both are signed, as `Styled` does it. The answer to a question is never cut at a mere bullet."""
    text = answer
    if _ANSWERS.search(lined := _HTML_BREAK.sub("\n", re.sub(r"\s*<li>\s*", "\n- ", answer)).strip()):
        text = lined if _HTML_BREAK.search(answer) and not re.search(r"\n[-*•] ", answer) else answer
    blocks = _blocks(text, is_listed=not question and _is_list_of_notes(text))
    if not question:
        return [_piece(block, alone=len(blocks) == 1) for block in blocks]
    if len(blocks) == 1:
        return [Piece(question, answer)]
    return [Piece(question, blocks[0]), *(_piece(block, alone=False) for block in blocks[1:])]


def _is_list_of_notes(text: str) -> bool:
    return bool(_BULLET.match(text)) or any(
        _BULLET.match(line) and _ASKS.match(line) for line in text.split("\n")
    )


def _blocks(text: str, *, is_listed: bool) -> list[str]:
    blocks: list[list[str]] = [[]]
    last, is_apart, is_introduced = "", False, False
    for line in _lines(text):
        words = unsigned(line).rstrip()
        if not words:
            is_apart = True
        elif last:
            is_item = is_listed and bool(_BULLET.match(words))
            # The bullets that "…as follows:" leads into belong to it.
            is_introduced = is_item and (last.endswith(":") or (is_introduced and not is_apart))
            follows_question = bool(_ASKS.match(blocks[-1][0]))
            if _ASKS.match(line) or (
                is_item and (is_apart or follows_question) and not (is_introduced or _GOES_ON.match(words))
            ):
                blocks.append([])
        if words or blocks[-1]:
            blocks[-1].append(line)
        if words:
            last, is_apart = words, False
    joined: list[str] = []
    for block in ("\n".join(lines).strip() for lines in blocks):
        # A question with no answer of its own shares the next one's.
        if joined and _ASKS.match(joined[-1]) and not _ANSWERS.search(joined[-1]) and _is_open(joined[-1]):
            joined[-1] += f"\n{block}"
        else:
            joined.append(block)
    return joined


def _is_open(block: str) -> bool:
    return unsigned(block).endswith(("?", "？"))


def _lines(text: str) -> list[str]:
    """With a break before each further question that has its answer in the same line."""
    lines: list[str] = []
    for line in text.split("\n"):
        first, *others = _ASKS_IN_LINE.split(line)
        is_run_on = bool(others) and all(map(_ANSWERS.search, others))
        lines += [first, *others] if is_run_on else [line]
    return lines


def _piece(block: str, *, alone: bool) -> Piece:
    asked = _ASKS.match(block)
    if asked and (answered := _ANSWERS.search(block, asked.end())):
        # The markers go, but not the signs in them: a style may begin before one and end after it.
        question = _signs(asked[0]) + block[asked.end() : answered.start()]
        return Piece(question.strip(), _signs(answered[0]) + block[answered.end() :])
    bullet = _BULLET.match(block)
    is_list = alone and re.search(r"\n[-*•] ", block)
    return Piece("", block[bullet.end() :] if bullet and not is_list else block)


def _signs(marker: str) -> str:
    return "".join(re.findall(f"[{SIGNS}]", marker))


def is_empty(answer: str) -> bool:
    return answer.replace(OMITTED, "").strip() in ("", "-", "*", "•")
