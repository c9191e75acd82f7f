"""From a file's bytes to its text, whatever encoding and line endings it was saved with."""

import codecs
import re

from corpus.errors import InvalidInput

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_SAMPLE = 200_000
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b]")
_NON_ASCII_RUN = re.compile(r"[^\x00-\x7f]+")
# What a wrong single-byte encoding makes of text: a symbol inside a word, a capital after a small letter,
# a word of nothing but accented letters, or an accented capital standing in for a quotation mark.
_GARBLED = re.compile(
    r"[a-z][¡-¬®-³¶¸-¿×÷ƒ†‡ˆ‰‹›˜™‚„]+[a-z]|[a-z][À-ÞŠŒŽŸ]|[À-ÿ]{4}|[\x80-\x9f]|(?<!\S)[ÒÔÐÑ](?=[a-z ])"
)
_LEGACY = ("mac_roman", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp850", "koi8_r")
_ASIAN = ("cp932", "euc_jp", "gb18030", "big5", "cp949")


def decode(name: str, data: bytes, declared: str = "") -> str:
    """The text, with "\\n" ending every line. `declared` is the encoding that the file itself claims."""
    text = _text_of(name, data, declared).lstrip("\ufeff").rstrip("\x00\x1a")
    sample = text[:_SAMPLE]
    if "\x00" in text or len(_CONTROL.findall(sample)) > 2 + len(sample) // 100:
        raise InvalidInput(f"{name} is not text: it holds binary data. Check that it is the right file.")
    if not text.strip():
        raise InvalidInput(f"{name} is empty.")
    if text.count("\r\r\n") * 2 > text.count("\r") / 2:  # converted to Windows line endings twice
        text = text.replace("\r\r\n", "\n")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _text_of(name: str, data: bytes, declared: str) -> str:
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), _unmarked_utf16(data))
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding or _is_mostly_utf8(data):
            line = data.count(b"\n", 0, error.start) + 1
            raise InvalidInput(
                f"{name} is damaged or mixes encodings at line {line}. Save it again as UTF-8."
            ) from None
    try:
        # Pages that claim Latin-1 are Windows-1252 in practice, which is tried next.
        if declared and not codecs.lookup(declared).name.startswith(("iso8859-1", "utf")):
            return data.decode(declared)
    except (LookupError, ValueError):
        pass
    return data.decode(_legacy_encoding(data[:_SAMPLE]), errors="replace")


def _unmarked_utf16(data: bytes) -> str:
    even, odd = data[0:2000:2], data[1:2000:2]
    if odd.count(0) > len(odd) * 0.4 and even.count(0) < len(even) * 0.05:
        return "utf-16-le"
    if even.count(0) > len(even) * 0.4 and odd.count(0) < len(odd) * 0.05:
        return "utf-16-be"
    return ""


def _is_mostly_utf8(data: bytes) -> bool:
    text = data.decode("utf-8", errors="replace")
    broken = text.count("\ufffd")
    return sum(map(len, _NON_ASCII_RUN.findall(text))) - broken >= 2 * broken


def _legacy_encoding(sample: bytes) -> str:
    """Windows-1252 unless that garbles the text: detectors guess wildly on a few accented letters."""
    western = sample.decode("cp1252", errors="replace").replace("\ufffd", "\x81")
    garbled = len(_GARBLED.findall(western))
    if garbled <= len(_NON_ASCII_RUN.findall(western)) // 20:
        return "cp1252"
    if not re.search(r"[^\x00-\x7f]{4}", western) and re.search(r"[a-z]Õ[a-z]|Ò\w|[a-z][Ž\x8f]", western):
        return "mac_roman"

    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=["cp1252", *_LEGACY, *_ASIAN]).best()
    return best.encoding if best else "cp1252"
