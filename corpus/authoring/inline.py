"""From a rule's lines of Markdown to its plain text, and back."""

import re
from collections.abc import Iterable, Iterator

NAME = r"\w[\w-]*"
# [#name], or the ordinary Markdown link [words](#name)
REFERENCE = re.compile(rf"(?<!\\)\[(?:#(?P<short>{NAME})\]|(?P<words>[^\[\]\n]*)\]\(#(?P<long>{NAME})\))")

# Stricter than a Markdown parser, which would take a game's "*/*" for emphasis.
_MARKUP = re.compile(
    r"\\(?P<escape>[!-/:-@\[-`{-~])"
    r"|`(?P<code>[^`]{1,500})`"
    r"|\[(?P<words>[^\[\]]{1,500})\]\((?P<address>https?://[^\s()]+)\)"
    r"|(?<![\w*/+])(?P<mark>\*{1,3}|_{1,2})(?P<stressed>[\w(“\"\[{<].{0,500}?)(?<![\s\\*/+])(?P=mark)(?![\w*])"
)
_OWN_LINE = re.compile(r"[-*•] |\|")
_RULED_LINE = re.compile(r"\|(?: *:?-{3,}:? *\|)+")
_RISKY = re.compile(r"\{(?:[#-]|ref=|from=)|\\|^\*\*.*\*\*$")  # settings, breaks and titles
_HARD_BREAK = re.compile(r"(?<!\\)(?:\\\\)*\\$")


def paragraphs_of(lines: Iterable[str]) -> list[str]:
    """Wrapped lines are joined. Bullets, table rows and lines that end in a backslash keep their breaks."""
    paragraphs, joint = [""], ""
    for line in map(str.strip, lines):
        if not line:
            paragraphs.append("")
        elif not _RULED_LINE.fullmatch(line):
            broken = bool(_HARD_BREAK.search(line))
            joint = "\n" if _OWN_LINE.match(line) else joint
            paragraphs[-1] += (joint if paragraphs[-1] else "") + (line[:-1] if broken else line)
            joint = "\n" if broken or line.startswith("|") else " "
    return [paragraph for paragraph in paragraphs if paragraph]


def without_markup(markdown: str) -> str:
    """Rules are plain text, so emphasis is dropped, and a link's address follows its words."""
    return _MARKUP.sub(_unmarked, markdown)


def _unmarked(found: re.Match[str]) -> str:
    if found["address"]:
        return f"{without_markup(found['words'])} ({found['address']})"
    return found["escape"] or found["code"] or without_markup(found["stressed"])


def escaped(line: str) -> str:
    """Markdown that reads as exactly this line, with no backslash unless one is needed."""
    if _RULED_LINE.fullmatch(line):
        return line.replace("-", r"\-", 1)
    if any(pattern.search(line) for pattern in (_MARKUP, REFERENCE, _RISKY)):
        return re.sub(r"[*_`\\\[{]", r"\\\g<0>", line)
    return line


def lines_of(text: str) -> Iterator[str]:
    """`text` has been escaped. Yields its lines, with a backslash at each break that would be lost."""
    lines = [line.strip() for line in text.split("\n")]
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        is_kept = not line or not following or _OWN_LINE.match(following) or line.startswith("|")
        yield line if is_kept else f"{line}\\"
