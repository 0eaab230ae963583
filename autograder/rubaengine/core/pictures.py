"""Rows of small tiles, with which a failure shows its case.

Styles are inline, because JupyterLab strips style sheets from a reopened notebook's outputs.
"""

from collections.abc import Sequence
from html import escape

Tile = tuple[str, str, str]  # the lines of its face, their colour, and the lines of its caption
Row = tuple[str, Sequence[Tile]]  # a label and its tiles

_NONE = '<div style="padding:18px 3px 6px"><em>none</em></div>'


def _tile_html(face: str, ink: str, caption: str) -> str:
    lines = "<br>".join(map(escape, face.split("\n")))
    return (
        '<div style="display:inline-block;vertical-align:top;text-align:center;margin:2px 3px">'
        '<div style="display:inline-block;width:36px;padding:5px 0;border:1px solid #8a8a8a;border-radius:5px;'
        f'background-color:#fffdf8;color:{escape(ink)};font-size:17px;line-height:20px;font-weight:bold">{lines}</div>'
        f'<div style="font-size:11px;line-height:14px;white-space:pre">{escape(caption)}</div></div>'
    )


def rows_html(rows: Sequence[Row]) -> str:
    return "".join(
        '<div style="display:flex;align-items:flex-start;margin:3px 0">'
        + (f'<div style="width:110px;min-width:110px;padding-top:18px">{escape(label)}</div>' if label else "")
        + f"<div>{''.join(_tile_html(*tile) for tile in tiles) or _NONE}</div></div>"
        for label, tiles in rows
    )


def face_text(tile: Tile) -> str:
    return "".join(tile[0].split())


def row_text(row: Row) -> str:
    def entry(tile: Tile) -> str:
        index, *more = tile[2].split("\n")
        return f"{index} {face_text(tile)}".strip() + (f" ({', '.join(more)})" if more else "")

    return ", ".join(map(entry, row[1])) or "none"
