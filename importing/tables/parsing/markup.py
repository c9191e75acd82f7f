"""Web markup in a cell becomes plain text. Anything else in angle brackets, like <Guard: 1>, stays."""

import html
import re

from importing.tables.values import tidy

_ATTRIBUTES = r"""(?:\s+[\w-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s<>]+))*\s*/?"""
_PAIRED = "a|b|i|u|p|em|strong|span|div|ul|ol|li|sup|sub|small|font|cite|blockquote|h[1-6]|errata"
_TAG = re.compile(rf"<(/?)({_PAIRED}|br|hr|img)({_ATTRIBUTES})>", re.IGNORECASE)
_BLOCKS = ("p", "div", "ul", "ol", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6")
_ICON = re.compile(r"""\bicon-([\w-]+)|\balt=["']([^"']+)""")
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,7}|#x[\da-fA-F]{1,6});")
_LINK = re.compile(r"\[([^\[\]\n]{1,300})\]\(((?:https?://|/)(?:[^\s()]|\([^\s()]*\))+)\)")
_LINK_AS_ADDRESS = re.compile(r"\]\(\s*\[[^\[\]\n]{1,300}\]\(([^\s()]+)\)\s*\)")
_EMPHASIS = re.compile(r"(?<![\w*])\*\*(?=\S)([^*\n]{1,300})(?<=\S)\*\*(?!\*)|\*(\([^*\n]{1,500}\))\*")
_ESCAPED = re.compile(r"&lt;(b|i|u|em|strong)&gt;(.{0,2000}?)&lt;/\1&gt;", re.DOTALL)
_TRAIT = re.compile(r"\[\[([^\[\]\n]{2,60})\]\]")
_CREDIT = re.compile(r"#{2,6} ?(?=[^\s#])([^\n?]{1,400})\n\s*(?=\S)")


def plain_text(text: str, *, keep_addresses: bool = True) -> str:
    text = tidy(text)
    if "*" in text:
        text = _EMPHASIS.sub(lambda match: match[1] or match[2], text)
    if "&lt;" in text:
        text = _ESCAPED.sub(r"<\1>\2</\1>", text)
    if "[[" in text:
        text = _TRAIT.sub(r"\1", text)
    if "<" in text:
        text = _without_tags(text)
    if "](" in text:
        text = _LINK.sub(lambda link: _link_text(link[1], link[2], keep_addresses), unnested(text))
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return tidy(text).strip()


def unnested(text: str) -> str:
    """An editor that links addresses by itself makes "[words]( [site](address) )" of a link."""
    return _LINK_AS_ADDRESS.sub(r"](\1)", text)


def split_credit(text: str) -> tuple[str, str, str]:
    """A Markdown heading that opens a ruling names its source. Gives the name, the link and the rest."""
    match = _CREDIT.match(text)
    if not match:
        return "", "", text
    links = [address for _, address in _LINK.findall(match[1]) if address.startswith("http")]
    return plain_text(match[1], keep_addresses=False), links[-1] if links else "", text[match.end() :]


def _link_text(label: str, address: str, keep_addresses: bool) -> str:
    """A link into the source's own site, or to its page for a card, leads nowhere that readers need."""
    if not keep_addresses or address.startswith("/") or re.search(r"/cards?/", address):
        return label
    return address if label == address else f"{label} ({address})"


def _without_tags(text: str) -> str:
    closed = {match[2].lower() for match in _TAG.finditer(text) if match[1]}

    def replace(match: re.Match[str]) -> str:
        closing, name, attributes = match[1], match[2].lower(), match[3]
        if name in ("br", "hr"):
            return "\n"
        if name not in closed and "=" not in attributes and name not in ("li", "p"):
            return match[0]  # <B> or <U> may be a game's symbol
        if icon := _ICON.search(attributes):
            return f"[{icon[1] or icon[2]}]"
        if name == "li":
            return "" if closing else "\n- "
        return "\n\n" if name == "p" else "\n" if name in _BLOCKS else ""

    stripped = _TAG.sub(replace, text)
    if stripped == text:
        return text
    lines = "\n".join(line.strip() for line in stripped.split("\n"))
    return re.sub(r"\n+(?=- )", "\n", re.sub(r"\n{3,}", "\n\n", lines))
