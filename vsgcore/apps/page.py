"""A report as one HTML file that needs nothing else, for a screen of any width and for print."""

import base64
import io
import re
from collections.abc import Iterable
from html import escape

from vsgcore.plots.style import HANGUL_FONT

_CSS = """
body { font: 16px/1.5 NanumGothic, system-ui, sans-serif; max-width: 68em; margin: 1.5em auto;
  padding: 0 1em; overflow-wrap: anywhere }
p, li { max-width: 50em }
h1 { font-size: 1.6em; line-height: 1.25 }
h2 { margin-top: 1.8em; border-bottom: 1px solid #ddd; break-after: avoid }
figure, tr { break-inside: avoid }
svg { max-width: 100%; height: auto }
table { border-collapse: collapse; font-size: 14px; margin: 1em 0 }
th, td { padding: .25em .4em; text-align: left; vertical-align: top;
  border-bottom: 1px solid #e4e4e4; min-width: 4.5em; overflow-wrap: break-word }
footer { margin-top: 3em; color: #555; font-size: 14px }
@media (max-width: 480px) { table { font-size: 12px } ul { padding-left: 1.2em } }
@page { size: A4; margin: 12mm }
@media print { body { font-size: 13px; margin: 0; padding: 0 } table { font-size: 11px } }
"""
_HANGUL = re.compile("[\u1100-\u11ff\u3130-\u318f\uac00-\ud7af]")


def bullets(lines: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in lines)}</ul>"


def _hangul_font(text: str) -> str:
    """A style rule that carries the Korean letters in this text, for a reader who has none."""
    if not (letters := _HANGUL.findall(text)):
        return ""
    from fontTools import subset, ttLib

    font, buffer = ttLib.TTFont(HANGUL_FONT, recalcTimestamp=False), io.BytesIO()
    cutter = subset.Subsetter(
        subset.Options(hinting=False, drop_tables=["TSI0", "TSI1", "TSI2", "TSI3", "TSI5", "DSIG"])
    )
    cutter.populate(text="".join(letters))
    cutter.subset(font)
    font.save(buffer)
    data = base64.b64encode(buffer.getvalue()).decode()
    source = f"src: url(data:font/ttf;base64,{data}); unicode-range: U+1100-11FF, U+3130-D7AF"
    face = f"@font-face {{ font-family: NanumGothic; font-display: swap; {source} }}"
    # Unless this font comes first, Chromium may keep a chart's labels as drawn before it loaded.
    return face + 'svg text { font-family: NanumGothic, "DejaVu Sans", sans-serif !important }'


def page(title: str, body: str) -> bytes:
    body = f"<h1>{escape(title)}</h1>\n{body}"
    head = [
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(title)}</title><style>{_CSS}{_hangul_font(body)}</style>",
    ]
    return "\n".join(['<!doctype html>\n<html lang="en">', *head, body, "</html>\n"]).encode()
