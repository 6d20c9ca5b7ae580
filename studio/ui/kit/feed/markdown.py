"""Markdown as the HTML that Qt draws. The text's own HTML stays text, and nothing is loaded."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial
from html import escape
from typing import TYPE_CHECKING, Any

from studio.ui.kit.code.highlighter import lexer_for, token_for
from studio.ui.kit.feed.background import background
from studio.ui.kit.theme import color, mono_font

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_core import StateCore
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

CELL_PADDING, CODE_PADDING = 5, 8
_SECTION = 1200
"""The characters from which a text is cut at its next gap. At twice as many, any line will do."""
_LINE = re.compile(r"[^\n]{0,2000}\n|[^\n]{1,2000}(?:\Z| )|[^\n]{2000}")
_FENCE = re.compile(r"\s*(?:[-*+] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~{3,})(.*)")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[|:\-\s]+")
_CELL = re.compile(r"((?:\\.|`[^`]*`|[^|])*)\|")
_EAST_ASIAN = "[\u2e80-\u9fff\uac00-\ud7af\uff00-\uffef]"  # It is slow to compile.
_MOST_CELLS = 800
_MOST_BRACKETS = 300
_SAFE_LINK = re.compile(r"(?i)https?://|mailto:")
_ADDRESS = re.compile(r"(https?://[!#-&(-;=?-~]*[\w/#=])", re.ASCII)


def is_safe_link(address: str) -> bool:
    return bool(_SAFE_LINK.match(address))


def cut(text: str, is_markdown: bool) -> Iterator[tuple[str, bool]]:
    """Short stretches that can each be drawn alone, and whether each ends inside a code block.

    A growing text keeps its earlier stretches. One that begins inside a code block or a table
    repeats the opening lines.
    """
    lines: list[str] = []
    size, fence, opening, before = 0, "", "", ""
    for line in _LINE.findall(text):
        at_gap = before.isspace() and (bool(fence) or not line[0].isspace())
        closes = bool(fence) and line.strip().startswith(fence) and len(set(line.strip())) == 1
        if size > (_SECTION if at_gap else 2 * _SECTION) and not closes:
            yield "".join(lines), bool(fence)
            lines, size = [opening], 0
        lines.append(line)
        size += len(line) + 16  # A short line costs as much to draw as a few words.
        if closes or (not fence and line.isspace()):
            fence = opening = ""
        elif is_markdown and not fence:
            if found := _FENCE.match(line):
                fence, opening = found[1], f"{' ' * found.start(1)}{found[1]}{found[2][:40]}\n"
            elif not opening and _TABLE_RULE.fullmatch(line):
                opening = before + line
        before = line
    yield "".join(lines), False


def as_html(text: str) -> str | None:
    """Returns `None` while the parser loads, and for a text that would take too long to parse."""
    lines = text.split("\n")
    rules = filter(_TABLE_RULE.fullmatch, lines)
    cells = len(lines) * max((rule.count("|") for rule in rules), default=0)
    if cells > _MOST_CELLS or text.count("[") > _MOST_BRACKETS:
        return None
    parser = background.get(_parser, _parser)
    return str(parser.render(text)).rstrip() if parser else None


def style_sheet() -> str:
    mono = ", ".join(f'"{family}"' for family in mono_font().families())
    return f"""
        p, li, h1, h2, h3, h4 {{ line-height: 19px; }}
        p, ul, ol, table {{ margin-top: 8px; margin-bottom: 0; }}
        li {{ margin-top: 2px; }}
        li p, li ul, li ol {{ margin-top: 2px; }}
        blockquote {{ margin: 0 0 0 14px; color: {color("muted").name()}; }}
        a {{ color: {color("accent").name()}; }}
        code, pre {{ font-family: {mono}; font-size: 12px; }}
        code {{ background-color: {color("hover").name()}; }}
        pre {{ margin: 0; white-space: pre-wrap; line-height: 17px; }}
        th, td {{ padding: {CELL_PADDING}px 10px; }}
        th {{ text-align: left; font-weight: 600; color: {color("muted").name()}; }}
        td.code {{ padding: {CODE_PADDING}px 10px; }}
    """


def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt  # It is slow to import, and most starts show no message.

    # Prompts are often indented, and a chat's line breaks are meant.
    parser = MarkdownIt("js-default", {"breaks": True, "maxNesting": 16}).disable("code")
    parser.validateLink = is_safe_link  # type: ignore[assignment,method-assign]
    parser.core.ruler.after("block", "whole_rows", _whole_rows)
    parser.inline.ruler.before("emphasis", "east_asian_emphasis", _east_asian_emphasis)
    for rule in (_fence, _heading_open, _heading_close, _image, _table_open, _text):
        parser.add_render_rule(rule.__name__.lstrip("_"), rule)
    return parser


def _whole_rows(state: StateCore) -> None:
    """Markdown drops the cells that a row has beyond its header's, as after a `|` in code."""
    lines = state.src.split("\n")
    line, cells = "", list["Token"]()
    for token in state.tokens:
        if token.type == "tr_open" and token.map:
            line, cells = lines[token.map[0]].lstrip("> \t").rstrip(), []
        elif token.type == "inline":
            cells.append(token)
        elif token.type == "tr_close":
            inside = re.sub(r"^\||(?<!\\)\|$", "", line)
            if len(re.findall(r"(?<!\\)\|", inside)) >= len(cells):
                texts, last = _CELL.findall(f"{inside} |"), len(cells) - 1
                texts += [""] * last
                texts[last] = "|".join(texts[last:]).rstrip("|")
                for cell, text in zip(cells, texts, strict=False):
                    cell.content = text.replace("\\|", "|").strip()


def _east_asian_emphasis(state: StateInline, silent: bool) -> bool:
    """Markdown wants a space beside `**注意：**`, and these languages write none."""
    start = state.pos
    if silent or state.src[start] != "*":
        return False
    end = len(state.src) - len(state.src[start:].lstrip("*"))
    before, after = state.src[start - 1 : start], state.src[end : end + 1]
    if end - start < 2 or not re.search(_EAST_ASIAN, before + after):
        return False
    from markdown_it.rules_inline import emphasis

    emphasis.tokenize(state, silent)
    for mark in state.delimiters[start - end :]:
        mark.open, mark.close = bool(after.strip()), bool(before.strip())
    return True


def _fence(renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    code, language = tokens[at].content.rstrip("\n"), tokens[at].info.strip().partition(" ")[0]
    html = escape(code)
    if language and (lexer := background.get(language, partial(lexer_for, language))):
        parts = lexer.get_tokens_unprocessed(code + "\n")
        html = "".join(_coloured(part, token_for(kind)) for _, kind, part in parts)
    return f'{_table_open()}<tr><td class="code"><pre>{html}</pre></td></tr></table>'


def _coloured(text: str, token: str) -> str:
    return f'<font color="{color(token).name()}">{escape(text)}</font>' if token else escape(text)


def _heading_open(renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    size = {"h1": 17, "h2": 15}.get(tokens[at].tag, 13)
    return f'<p style="margin-top: 12px; font-size: {size}px; font-weight: 600">'


def _heading_close(*_: Any) -> str:
    return "</p>"


def _image(renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    """Loading an image would tell its server what the address holds, so it is only a link."""
    address = escape(str(tokens[at].attrs["src"]))
    return f'<a href="{address}">[{escape(tokens[at].content) or address}]</a>'


def _table_open(*_: Any) -> str:
    return '<table width="100%" cellspacing="0">'


def _text(renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    """A bare address is a link too."""
    parts = list(map(escape, _ADDRESS.split(tokens[at].content)))
    if not (at and tokens[at - 1].type == "link_open"):
        parts[1::2] = [f'<a href="{address}">{address}</a>' for address in parts[1::2]]
    return "".join(parts)
