"""Which language a book is in."""

import re

from corpus.errors import InvalidInput

ENGLISH = "en"
SAMPLE = 6000  # characters
FEWEST_LETTERS = 80
CONFIDENT = 0.9
PLAINLY_ENGLISH = 0.12  # the share of `_ENGLISH_ONLY` in its words. English prose has about 0.2.

_ISO_639_1 = """
    aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv dz ee
    el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie ig ii ik io
    is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn
    mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se
    sg si sk sl sm sn so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo
    wa wo xh yi yo za zh zu
"""
_LANGUAGES = frozenset(_ISO_639_1.split())
_CODE = re.compile(r"([a-z]{2})(?:-[a-z0-9]{2,4}){0,2}")
_ENGLISH_ONLY = re.compile(
    r"\b(?:the|of|and|or|you|your|that|this|with|from|if|when|each|may|must|can|not|be|it|their|have)\b", re.I
)


def detect_language(text: str) -> str:
    """Its two-letter code, or "" if the text is too short or too mixed to tell."""
    # From all through it, since a book may open with a cover, a licence or a list of contents.
    step, stretch = max(len(text) // 10, SAMPLE // 10), SAMPLE // 10
    sample = " ".join(text[start : start + stretch] for start in range(0, len(text), step))
    if sum(map(str.isalpha, sample)) < FEWEST_LETTERS:
        return ""
    if len(_ENGLISH_ONLY.findall(sample)) >= PLAINLY_ENGLISH * len(sample.split()):
        return ENGLISH
    # The model takes a second and 100 MB to load, so English is spared it, and it is not kept.
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(_LANGUAGES.intersection(identifier.labels))
    language, confidence = identifier.classify(sample)
    return language if confidence >= CONFIDENT else ""


def clean_language(code: str) -> str:
    """A code as it is stored: "pt_BR" becomes "pt-br"."""
    cleaned = code.strip().lower().replace("_", "-")
    if not (found := _CODE.fullmatch(cleaned)) or found[1] not in _LANGUAGES:
        raise InvalidInput(
            f"“{code[:40]}” is not a language code. Use its two letters, such as en, de or pt-br."
        )
    return cleaned


def base_language(code: str) -> str:
    """Without its region or script."""
    return code.partition("-")[0].lower()
