"""A report as one HTML file that needs nothing else, for a screen of any width and for print."""

import io
import re
from base64 import b64encode
from collections.abc import Iterable
from html import escape

from vsgcore.apps import page_tables
from vsgcore.plots.style import HANGUL_FONT

_CSS = """
body { font: 16px/1.5 NanumGothic, system-ui, sans-serif; max-width: 68em; margin: 1em auto;
  padding: 0 1em; overflow-wrap: anywhere }
p, li { max-width: 50em }
p, ul { margin: .6em 0 }
h1 { font-size: 1.5em; line-height: 1.25; margin: 0 }
h2 { font-size: 1.25em; margin: 1.1em 0 .4em; border-bottom: 1px solid #ddd; break-after: avoid }
figure, tr { break-inside: avoid }
svg { max-width: 100%; height: auto }
footer { margin-top: 3em; color: #555; font-size: 14px }
@media (max-width: 480px) { ul { padding-left: 1.2em } }
@page { size: A4; margin: 12mm }
@media print { body { font-size: 13px; margin: 0; padding: 0 } }
"""
_PIXELS_PER_INCH = 96  # by the definition of CSS
_HANGUL = re.compile("[\u1100-\u11ff\u3130-\u318f\uac00-\ud7af]")
# The font's hinting sources and its signature, of which fontTools would warn.
_UNUSED_FONT_TABLES = ["TSI0", "TSI1", "TSI2", "TSI3", "TSI5", "DSIG"]


def page(title: str, body: str) -> bytes:
    """The whole file, given the HTML that follows its heading."""
    body = f"<h1>{escape(title)}</h1>\n{body}"
    style = _CSS + page_tables.PAGE_CSS + _hangul_css(body)
    lines = [
        "<!doctype html>",
        '<html lang="en">',
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(title)}</title><style>{style}</style>",
        body,
        "</html>\n",
    ]
    return "\n".join(lines).encode()


def paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def bullets(lines: Iterable[str]) -> str:
    items = "".join(f"<li>{escape(line)}</li>" for line in lines)
    return f"<ul>{items}</ul>" if items else ""


def figure(picture: str, caption: str, inches: float) -> str:
    """A picture's HTML below its caption. The style is inline, so that it holds in a notebook."""
    width = f"width: {_PIXELS_PER_INCH * inches:.0f}px; max-width: 100%"
    return (
        f'<figure style="display: inline-block; vertical-align: bottom; margin: .5em 0; {width}">'
        f'<figcaption style="font-size: 14px; padding-right: 1em">{escape(caption)}</figcaption>'
        f"{picture}</figure>"
    )


def inline_svg(svg: bytes, label: str) -> str:
    """An SVG file as part of the page, where its text can use the page's fonts."""
    after_tag_name = svg.decode().partition("<svg ")[2]  # without the XML declaration
    return f'<svg role="img" aria-label="{escape(label)}" {after_tag_name}'


def svg_image(svg: bytes, label: str) -> str:
    """An SVG file as an image, which a notebook shows even before it is trusted."""
    return f'<img alt="{escape(label)}" src="data:image/svg+xml;base64,{b64encode(svg).decode()}">'


def _hangul_css(text: str) -> str:
    """Style rules that carry the Korean letters in this text, for a reader who has none."""
    letters = "".join(_HANGUL.findall(text))
    if not letters:
        return ""
    data = b64encode(_hangul_font_of(letters)).decode()
    source = f"src: url(data:font/ttf;base64,{data}); unicode-range: U+1100-11FF, U+3130-D7AF"
    face = f"@font-face {{ font-family: NanumGothic; font-display: swap; {source} }}"
    # Unless this font comes first, Chromium may keep a chart's labels as drawn before it loaded.
    return face + 'svg text { font-family: NanumGothic, "DejaVu Sans", sans-serif !important }'


def _hangul_font_of(letters: str) -> bytes:
    """A font file with only these letters."""
    from fontTools import subset, ttLib  # only here, since few pages need it

    font = ttLib.TTFont(HANGUL_FONT, recalcTimestamp=False)  # so that every run gives the same file
    subsetter = subset.Subsetter(subset.Options(hinting=False, drop_tables=_UNUSED_FONT_TABLES))
    subsetter.populate(text=letters)
    subsetter.subset(font)
    file = io.BytesIO()
    font.save(file)
    return file.getvalue()
