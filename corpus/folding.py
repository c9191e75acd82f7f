"""Comparing text the way people mean it."""

import hashlib
import re
import unicodedata

_PLAIN = str.maketrans(
    {
        "‘": "'",
        "’": "'",
        "ʼ": "'",
        "`": "'",
        "´": "'",
        "“": '"',
        "”": '"',
        "–": "-",
        "—": "-",
        "‑": "-",
        "−": "-",
    }
)
_ACCENTS = re.compile("[\u0300-\u036f\u00ad\u200b\ufeff]")
_MEANING = re.compile(r"(?<!\w)-(?=\d)|\d+(?:\.\d+)?|[^\s.,;:!?'\"„«»()\[\]-]")


def plain(text: str) -> str:
    """The same wording with straight quotes and dashes and single spaces."""
    return " ".join((text.replace("`", "'") if text.isascii() else text.translate(_PLAIN)).split())


def fold(text: str) -> str:
    """`plain`, without letter case or accents."""
    if text.isascii():
        return plain(text).lower()
    return plain(_ACCENTS.sub("", unicodedata.normalize("NFKD", text.translate(_PLAIN)))).casefold()


def name_key(text: str) -> str:
    """`fold`, without punctuation: the key by which a name, term or question is looked up."""
    return " ".join(re.findall(r"\w+", fold(text).replace("'", ""))) or fold(text)


def wording_key(text: str) -> str:
    """The same whatever its quotes, dashes, spacing and punctuation. "+1" and "-1" still differ."""
    return " ".join(_MEANING.findall(fold(text)))


def fingerprint(*wordings: str) -> str:
    """Short, and the same however the text is wrapped or its quotes are curled. These are stored."""
    return hashlib.sha256("\n".join(map(plain, wordings)).encode()).hexdigest()[:16]
