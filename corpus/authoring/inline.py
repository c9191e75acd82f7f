"""From a rule's lines of Markdown to its plain text, and back."""

import re
from collections.abc import Iterable, Iterator

from markdown_it import MarkdownIt

NAME = r"\w[\w-]*"
# [#name], or the ordinary Markdown link [words](#name)
REFERENCE = re.compile(rf"(?<!\\)\[(?:#(?P<short>{NAME})\]|(?P<words>[^\[\]\n]*)\]\(#(?P<long>{NAME})\))")

_PARSER = MarkdownIt("zero").enable(["emphasis", "escape", "backticks", "link"])
_MARKED_UP = re.compile(r"[*_`\\]|\]\(")
_OWN_LINE = re.compile(r"[-*•] |\|")
_RULED_LINE = re.compile(r"\|(?: *:?-{3,}:? *\|)+")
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
    return "\n".join(
        "".join(_words(line)) if _MARKED_UP.search(line) else line for line in markdown.split("\n")
    )


def _words(line: str) -> Iterator[str]:
    address = ""
    for token in _PARSER.parseInline(line)[0].children or ():
        if token.type == "link_open":
            address = str(token.attrs["href"])
        yield f" ({address})" if token.type == "link_close" else token.content


def escaped(line: str) -> str:
    """Markdown that reads as exactly this line, with no backslash unless one is needed."""
    if (
        without_markup(line) == line
        and not REFERENCE.search(line)
        and not re.search(r"\{[#-]|=.*\}|\\", line)
    ):
        return line
    return re.sub(r"[*_`\\\[{]", r"\\\g<0>", line)


def lines_of(text: str) -> Iterator[str]:
    """`text` has been escaped. Yields its lines, with a backslash at each break that would be lost."""
    lines = [line.strip() for line in text.split("\n")]
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        is_kept = not line or not following or _OWN_LINE.match(following) or line.startswith("|")
        yield line if is_kept else f"{line}\\"
