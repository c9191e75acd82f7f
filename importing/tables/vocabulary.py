"""What people call their columns. Within a field, the surer names come first."""

import re
from functools import lru_cache

from corpus.folding import fold
from importing.tables.records import Kind

_ID = "id, unique id, uid, uuid, guid, key"
_CARD = (
    "cards, card, card name, card names, card title, related cards, cards involved, piece, pieces, karte, "
    "carte, carta"
)
_CARD_ID = (
    "card id, card ids, card unique id, card uuid, oracle id, card code, card codes, card number, "
    "card numbers, card no, card num, product id, printing, printing id"
)
_RULES = (
    "rules, rule, rule number, rule numbers, rule no, rule nos, rule num, rule id, rule ids, rule ref, "
    "rule refs, rule reference, rule references, rules reference, related rules, related rule, cited rules, "
    "rules cited, relevant rules, applicable rules, section, sections, section number, section id, "
    "section ids, cites, citation, citations, refs, ref, references, reference, law, laws, article, regel, "
    "regeln, regle, regles, regla"
)
_BOOK = "book, rulebook, rule book, book slug, book name, rulebook slug, rulebook id"
_DATE = (
    "effective date, date effective, date in effect, effective, effective from, effective on, in effect, "
    "date iso, date, ruling date, errata date, erratum date, start date, valid from, since, as of, "
    "published at, published, published on, date published, publication date, issued, date issued, "
    "ruled on, answered on, date added, added, created, created at, date update, date updated, updated, "
    "updated at, updated on, last updated, modified, timestamp, datum, fecha"
)
_SOURCE = (
    "source, source name, author, ruled by, answered by, issued by, judge, credit, publisher, origin, quelle"
)
_URL = "url, source url, source link, link, permalink, href, uri, web, website, reference url"
_NOTE = "note, notes, reason, why, comment, comments, explanation, rationale, remarks, details"

_NAMES: dict[Kind, dict[str, str]] = {
    "rulings": {
        "question": "question, questions, q, question text, query, scenario, situation, prompt, asked, "
        "frage, pregunta, domanda, pergunta, vraag",
        "answer": "answer, answers, a, answer text, ruling, rulings, text ruling, ruling text, "
        "official answer, official ruling, response, reply, decision, verdict, clarification, "
        "interpretation, resolution, antwort, reponse, respuesta, risposta, resposta, antwoord, comment, "
        "text, body, content, explanation",
        "rules": _RULES,
        "cards": _CARD + ", name",
        "card_id": _CARD_ID + ", code",
        "book": _BOOK,
        "official": "official, is official, authority, official ruling, rules team verified, "
        "officially verified",
        "source": _SOURCE,
        "url": _URL,
        "date": _DATE,
        "topic": "topic, category, subject, heading, theme, area, title, thema",
        "number": "number, num, no, nr, q no, q number, question number, question no, ruling number, "
        "ruling no, faq number, faq no, qa number, case, case number, case no",
        "id": _ID + ", ruling id, faq id, question id, qa id",
        "kind": "kind, ruling type, type",
        "status": "status, state",
        "status_note": "status note",
    },
    "errata": {
        "before": "before, old, old text, original, original text, old wording, original wording, previous, "
        "previous text, previous wording, printed, printed text, as printed, text before, before text, "
        "was, reads, currently reads, incorrect, incorrect text, error, from, find, vorher",
        "after": "after, new, new text, errata text, erratum text, corrected, corrected text, correction, "
        "new wording, corrected wording, updated text, revised, revised text, revised wording, "
        "text after, after text, now, now reads, should read, should be, correct text, replacement, "
        "replace with, to, errata, erratum, nachher",
        "instruction": "instruction, text",
        "rule": _RULES + ", number, paragraph",
        "card": _CARD + ", name, title",
        "card_id": _CARD_ID + ", code",
        "book": _BOOK,
        "field": "field, card field, attribute, property",
        "date": _DATE,
        "revoked": "revoked, revoked date, date revoked, revoked on, revoked at, until, valid until, "
        "effective until, end date, expires, rescinded",
        "note": _NOTE + ", description, summary",
        "source": _SOURCE,
        "url": _URL,
        "id": _ID + ", erratum id, errata id",
        "status": "status",
    },
    "legality": {
        "card": _CARD + ", name, title",
        "card_id": _CARD_ID + ", code",
        "format": "format, formats, format name, game format, play format, mode",
        "status": "status, legality, entry type, ban status, legality status, restriction, action, change, "
        "state",
        "list": "list name",
        "limit": "deck limit, limit, max copies, copies, maximum",
        "amount": "amount, points, point value, xp, experience, extra cost, penalty, global penalty, "
        "universal faction cost",
        "text": "text",
        "active": "status active, active, is active, banned, is banned, restricted, is restricted, "
        "suspended, legal, is legal",
        "date": _DATE + ", date start, banned on, ban date, date banned, from",
        "announced": "announced, date announced, announced date, announced on, announcement date, "
        "announced at",
        "until": "until, unbanned, unbanned on, unban date, date unbanned, lifted, lifted on, date lifted, "
        "end date",
        "reason": _NOTE,
        "url": _URL + ", legality article, article, announcement, source",
        "id": _ID,
    },
    "terms": {
        "name": "term, keyword, keyword name, term name, word, glossary term, phrase, concept, name, title, "
        "begriff",
        "definition": "definition, meaning, description, explanation, reminder text, rules text, text, "
        "effect, desc",
        "summary": "short definition, summary",
        "aliases": "aliases, alias, synonyms, synonym, also known as, aka, other names",
        "category": "category, type, kind, group",
        "rule": _RULES + ", defining rule",
        "book": _BOOK,
        "id": _ID + ", term id, keyword id",
    },
    "questions": {"question": "question, questions, q, query", "rules": _RULES, "book": _BOOK},
    "cards": {
        "name": "name, card name, title, card title, card, piece, piece name, full name, name en, nom, "
        "nombre",
        "text": "oracle text, rules text, card text, functional text, game text, text, text card text, "
        "effect text, effect, effects, card effect, ability text, body text, full text, ability, "
        "abilities, rules, description, desc, text en",
        "type": "type line, type text, card type, type, types, card type id, type name, type code, "
        "supertype, kind",
        "id": "oracle id, unique id, card id, card number, card no, card code, code, "
        + _ID
        + ", number, no, num",
        "original": "duplicate of, duplicate of code, reprint of, printing of",
        "date": "errata date, wording date, text updated",
        "printing": "printing, printing id, printing code, print id, product id, variant id",
        "set": "set name, set, expansion, edition, pack name, pack, pack code, set code, set id, series",
        "collector_number": "collector number, collector no, set number, number in set",
        "rarity": "rarity, rarity name, rarity code",
        "image": "image url, image, image uri, image uris normal, images large, img, png uri, picture",
        "aliases": "aliases, alias, nicknames, nickname, also known as, aka",
        "faces": "card faces, faces",
        "printings": "printings, card sets, prints",
        "legalities": "legalities",
        "rulings": "rulings, faq, faqs",
    },
}


def words(column: str) -> list[str]:
    """ "cardName", "Card_Name" and "Card name (optional):" all give ["card", "name"]."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", column.replace("#", " no ").replace("№", " no "))
    return re.findall(r"[^\W_]+", fold(re.sub(r"(?<=\w)\s*[(\[].*?[)\]]", "", spaced)))


@lru_cache(maxsize=4096)
def column_key(column: str) -> str:
    return "".join(words(column))


NAMES: dict[Kind, dict[str, list[str]]] = {
    kind: {field: [column_key(name) for name in names.split(",")] for field, names in fields.items()}
    for kind, fields in _NAMES.items()
}
KNOWN = frozenset(key for fields in NAMES.values() for keys in fields.values() for key in keys)
