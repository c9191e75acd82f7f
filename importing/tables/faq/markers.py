"""The words and marks by which an FAQ shows what each of its paragraphs is."""

import re
from dataclasses import dataclass

from importing.documents.readers.lines import Line

_NUMBER = r"\d+(?:[.-]\d+)*[a-z]?"
_BULLET = r"(?:[-*•] )?"
_VERDICT = r"(?i:answer|ans|ruling|interpretation|decision|antwort|réponse|respuesta)"
QUESTION = re.compile(
    rf"{_BULLET}(?:(?P<listed>{_NUMBER})[.)] )?[\[(]?(?:"
    rf"(?:Q|(?i:question|faq|frage|pregunta)\b)[ .#-]{{0,2}}"
    rf"(?P<number>{_NUMBER})\b(?:\s*[.:：)\]–—-]+\s*|\s+|$)"
    r"|(?:Q|(?i:question|frage|pregunta))(?:\s?[:：]\s*|[.)\]]+:?\s*|\s[–—-]\s|$)|q[:：]\s*)"
)
# "SITUATION 5.1", "Case 3:", "4-2 Example:", "2.1.1 Play B:". It is one only where a marked answer follows.
SITUATION = re.compile(
    rf"(?:(?P<before>{_NUMBER}) )?(?P<word>(?i:situation|case|play|scenario|example)|A\.R\.)"
    rf"(?: #?(?P<after>{_NUMBER}|[A-Z](?=[:.]))(?:\s*[.:)–—-]+\s*|\s+|$)|:\s*|$)"
)
ANSWER = re.compile(
    rf"{_BULLET}[\[(]?(?:A|{_VERDICT})"
    rf"(?:{_NUMBER}\b(?:\s*[.:：)\]–—-]+\s*|\s+|$)"
    rf"|(?: {_NUMBER})?\s?[:：]\s*|[.)\]]+:?\s+|\s[–—-]\s|$)|a[:：]\s*"
)
INLINE_ANSWER = re.compile(
    rf"(?<=[?？.)”\"])\s+(?:(?:A|{_VERDICT})(?: ?{_NUMBER})?[:：]|(?<=[?？] )A(?:{_NUMBER})?[.)])\s+"
)
INLINE_QUESTION = re.compile(rf"(?<=[.!)”\"])\s+(?=Q(?:{_NUMBER})?[:：]\s)")
LISTED = re.compile(rf"(?:({_NUMBER})[.)]|(\d+(?:\.\d+)+)|[-*•])\s+")
ASKS = re.compile(r"[?？][\"”’')\]]*(?:\s*\([^()]*\))?$")
ENDS_SENTENCE = re.compile(r"[.!?,;。？！][\"”’')\]]*$")

PAGE = re.compile(r"\b(?:pages?|pgs?\.?|pp?\.|p(?=\d)|seite|página)\s*(\d{1,4})\b(?:\s?[-–]\s?\d+\b)?", re.I)
RULE = re.compile(
    r"(?:\b(?i:rule|section|article|art\.|law|regel)\s+|§\s*|^(?=\d+\.\d))([A-Z]?\d+(?:[.-]\w+)*(?:\(\w{1,4}\))*)"
)
SAYS_FAQ = re.compile(
    r"(?<![a-z])(faqs?|q ?& ?as?|rulings|clarifications?|interpretations|case ?book|situations|"
    r"situation.handbook)(?![a-z])"
    r"|frequently.asked|questions.and.answers",
    re.I,
)
SAYS_ERRATA = re.compile(r"(?<![a-z])(errata|erratum|corrections?|corrigenda|amendments?)(?![a-z])", re.I)

# Labels that belong to the entry before them, or to the document, and so name nothing.
_ASIDE = re.compile(
    r"(?:notes?|examples?|exceptions?|important|reminder|reason|see also|source|yes|no|version|updated?|date"
    r"|last updated|introduction|contents|credits|about\b.*|change ?log"
    r"|(?:old|new|original|printed|current|corrected|updated|revised)(?: text| wording)?|was|now|before|after"
    r"|should read)(?: \d+)?",
    re.I,
)
_DASHED = re.compile(r"(?P<name>[^—]{1,80}?)(?:\s*—\s*|\s+(?:–|--?)\s+)(?P<text>\S.*)", re.S)
_LABELLED = re.compile(r"(?P<name>[^:]{1,80}):\s+(?P<text>\S.*)", re.S)
_MOST_WORDS_IN_A_NAME = 6


@dataclass(frozen=True)
class Opening:
    """How a named entry starts: "Carryall — …", "**Carryall:** …" or "Page 26: …"."""

    name: str
    text: str
    dashed: bool
    stands_out: bool  # in bold or italics
    bulleted: bool


def opening(line: Line) -> Opening | None:
    if line.table or line.heading or QUESTION.match(line.text) or ANSWER.match(line.text):
        return None
    text = line.text.removeprefix("* ").removeprefix("- ").removeprefix("• ")
    lead = line.lead.strip(" *•-—–:.")
    splits = [found for pattern in (_DASHED, _LABELLED) if (found := pattern.fullmatch(text))]
    if lead and (run_in := re.fullmatch(rf"(?P<name>{re.escape(lead)})\.? (?P<text>[A-Z“].*)", text, re.S)):
        splits += [run_in] if not (ASKS.search(lead) or lead[0] in '“"') else []
    for found in sorted(splits, key=lambda found: (found["name"] != lead, len(found["name"]))):
        name, dashed = found["name"].strip(), found.re is _DASHED
        short = len(name.split()) <= _MOST_WORDS_IN_A_NAME and not re.search(r"[.!?;:] ", name)
        stands_out = bool(lead) and name.startswith(lead)
        if not is_aside(name) and (name == lead or is_location(name) or short):
            # An asterisk marks an entry as new more often than it makes a list.
            return Opening(name, found["text"], dashed, stands_out, line.text[0] in "-•")
    return None


def is_aside(name: str) -> bool:
    return bool(_ASIDE.fullmatch(name))


def is_location(name: str) -> bool:
    """ "Page 26, 2nd column", "Charging (p. 12)" or "Rule 4.2"."""
    return bool(PAGE.match(name) or RULE.match(name) or re.search(rf"[(,] ?{PAGE.pattern}\)?$", name, re.I))


def names_place(instruction: str) -> str:
    """The rule or page that an instruction gives outside its quotations: "rule 4.2" or "page 5"."""
    said = re.sub(r"“[^”]*”|\"[^\"]*\"|:\s.*", "", instruction[:1000], flags=re.S)
    found = RULE.search(said) or PAGE.search(said)
    return found[0] if found else ""


def names_part(heading: str) -> bool:
    """It says what kind of entries follow, and not what they are about."""
    return bool(SAYS_FAQ.search(heading) or SAYS_ERRATA.search(heading))
