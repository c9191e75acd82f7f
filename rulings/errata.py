"""Applying errata to a text. The text may hold some of their corrections already."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from functools import lru_cache

from corpus.folding import plain
from rulings.models import Erratum

Span = tuple[int, int]

_ALIKE = {char: f"[{group}]" for group in ("'‘’ʼ`´", '"“”', "-–—‑−") for char in group}
_SYMBOL = re.compile(r"\[[^\[\]\s]{1,20}\]|\{[^{}\s]{1,20}\}")
_CUT_OFF = re.compile(r"^(?:…|\.{3})|(?:…|\.{3})$")
_LETTER = r"[^\W\u0e00-\u0eff\u2e80-\ud7ff]"  # of a script that puts spaces between its words


class Fit(StrEnum):
    APPLIED = "applied"
    ABSORBED = "absorbed"  # The text says "after" already.
    CONFLICT = "conflict"  # It has neither wording, or leaves it open where the change goes.


@dataclass(frozen=True)
class Corrected:
    text: str  # in force
    printed: str  # as it stood then, before the errata in force were applied
    errata: Sequence[tuple[Erratum, Fit]] = ()  # those in force, in the order in which they apply


def correct(
    printed: str, errata: Sequence[Erratum], day: date, *, known_day: date = date.max, rewind: bool = False
) -> Corrected:
    """The text in force on `day`. `errata` are all the published ones on it, of any date, in date order.

    An edition stays as printed, but a card list has only its latest wording. `rewind` takes out of such a
    text the corrections that are not in force on the day.
    """
    if not errata:
        return Corrected(printed, printed)
    absorbed = _absorbed(printed, errata)
    text = printed
    if rewind:
        for erratum in reversed(errata):
            if erratum in absorbed and not erratum.applies_on(day, known_day):
                text = _unapply(text, erratum)
    start, outcomes = text, []
    for erratum in errata:
        if erratum.applies_on(day, known_day):
            outcome = fit(text, erratum)
            # An earlier erratum may have brought back the very words that this one strikes out.
            if erratum in absorbed and (outcome != Fit.APPLIED or occurrences(erratum.before, start)):
                outcome = Fit.ABSORBED
            if outcome == Fit.APPLIED:
                text = _replace(text, sides(text, erratum)[0][0], erratum.after)
            outcomes.append((erratum, outcome))
    return Corrected(text, start, outcomes)


def fit(text: str, erratum: Erratum) -> Fit:
    before, after = sides(text, erratum)
    if plain(erratum.before) == plain(erratum.after) and not before and after:
        return Fit.ABSORBED
    corrected = len(after) > erratum.prior_matches
    if not before:
        return Fit.ABSORBED if corrected or not erratum.after.strip() else Fit.CONFLICT
    return Fit.APPLIED if len(before) == 1 and not corrected else Fit.CONFLICT


def sides(text: str, erratum: Erratum) -> tuple[list[Span], list[Span]]:
    """Where "before" and "after" stand. One that is merely a part of the other does not count."""
    before, after = occurrences(erratum.before, text), occurrences(erratum.after, text)
    if not (erratum.before.strip() or after):  # "It should read: …and draw a card" quotes only a part.
        after = occurrences(_CUT_OFF.sub("", erratum.after.strip()), text)
    if not before and not after and _SYMBOL.search(erratum.before + erratum.after) and erratum.game_id:
        before, after = (_respelt(words, text, erratum) for words in (erratum.before, erratum.after))
        return ([], []) if before == after else (_outside(before, after), _outside(after, before))
    if before == after and before:  # They differ only in quotes, dashes or spacing.
        done = [span for span in after if text[slice(*span)] == erratum.after.strip()]
        return [span for span in before if span not in done], done
    return _outside(before, after), _outside(after, before)


def occurrences(words: str, text: str) -> list[Span]:
    """As whole words, however they are wrapped and their quotes curled."""
    return [found.span() for found in _pattern(words).finditer(text)] if words.strip() else []


def _respelt(words: str, text: str, erratum: Erratum) -> list[Span]:
    """Where the words stand but for the spelling of their symbols, such as [M] for [Might]."""
    codes, between = _SYMBOL.findall(words), _SYMBOL.split(words)
    pattern = rf"\s*({_SYMBOL.pattern})\s*".join(_body(part) for part in between)
    found = list(re.finditer(pattern, text)) if codes and "".join(between).strip() else []
    symbols = erratum.game.symbols.values_list("code", "spellings") if found else ()
    meaning = {one.casefold(): code for code, spellings in symbols for one in (*spellings, code)}

    def is_same(code: str, printed: str) -> bool:
        code, printed = code.casefold(), printed.casefold()
        is_initial = len(code) == 3 and code[1].isalpha() and code not in meaning and printed in meaning
        return is_initial or meaning.get(code, code) == meaning.get(printed, printed)

    return [_trimmed(match) for match in found if all(map(is_same, codes, match.groups()))]


def _trimmed(match: re.Match[str]) -> Span:
    start = match.end() - len(match[0].lstrip())
    return start, start + len(match[0].strip())


def turning_days(errata: Sequence[Erratum]) -> list[date]:
    """The days on which the text in force may change."""
    return sorted(
        {day for erratum in errata for day in (erratum.effective_date, erratum.revoked_date) if day}
    )


def _absorbed(printed: str, errata: Sequence[Erratum]) -> list[Erratum]:
    """Working back from the latest, because a later correction hides the one that it corrects again."""
    absorbed: list[Erratum] = []
    text = printed
    for erratum in reversed(errata):
        if fit(text, erratum) == Fit.ABSORBED:
            absorbed.append(erratum)
            earlier = _unapply(text, erratum)
            if earlier != text and plain(earlier) == plain(printed) and len(absorbed) > 1:
                absorbed.clear()  # They cancel out, so the text may as well predate them all.
            text = earlier
    return absorbed


def _unapply(text: str, erratum: Erratum) -> str:
    after = sides(text, erratum)[1]
    return _replace(text, after[0], erratum.before) if len(after) == 1 and erratum.before.strip() else text


def _replace(text: str, span: Span, words: str) -> str:
    head, tail, words = text[: span[0]], text[span[1] :], words.strip()
    if words:
        return head + words + tail
    closes_up = not tail or tail[0] in " \n.,;:!?)"
    return ((head.rstrip(" ") if closes_up else head) + tail).replace("\n ", "\n").strip()


def _outside(spans: list[Span], others: list[Span]) -> list[Span]:
    return [span for span in spans if not any(start <= span[0] and span[1] <= end for start, end in others)]


@lru_cache(maxsize=2048)
def _pattern(words: str) -> re.Pattern[str]:
    words = words.strip()
    # "3" is not in "13", nor in "3.5".
    start = rf"(?<!{_LETTER})" * bool(re.match(_LETTER, words[0])) + r"(?<!\d[.,])" * words[0].isdigit()
    end = rf"(?!{_LETTER})" * bool(re.match(_LETTER, words[-1])) + r"(?![.,]\d)" * words[-1].isdigit()
    return re.compile(start + _body(words) + end)


def _body(words: str) -> str:
    return r"\s+".join(
        "".join(_ALIKE.get(char) or re.escape(char) for char in word) for word in words.split()
    )
