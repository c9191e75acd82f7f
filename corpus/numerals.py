"""The ways in which books count: 4, d, iv."""

import re

_ROMAN = re.compile("c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})")
_ROMAN_DIGITS = {"c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
NUMBER_WORDS = {
    word: value
    for value, word in enumerate(
        re.findall(
            r"\w+",
            "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
            "sixteen seventeen eighteen nineteen twenty",
        ),
        1,
    )
}


def from_roman(text: str) -> int | None:
    if not text or not _ROMAN.fullmatch(text.lower()):
        return None
    return sum(_ROMAN_DIGITS[digit] for digit in re.findall("xc|xl|ix|iv|.", text.lower()))


def to_roman(value: int) -> str:
    if not 0 < value < 400:
        return str(value)
    digits = ""
    for digit, worth in _ROMAN_DIGITS.items():
        count, value = divmod(value, worth)
        digits += digit * count
    return digits


def from_letters(text: str) -> int:
    """a is 1, z is 26, aa is 27."""
    value = 0
    for letter in text.lower():
        value = value * 26 + ord(letter) - ord("a") + 1
    return value


def to_letters(value: int) -> str:
    letters = ""
    while value > 0:
        value, letter = divmod(value - 1, 26)
        letters = chr(ord("a") + letter) + letters
    return letters or "0"
