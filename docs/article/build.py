"""Build docs/article.pdf. The text reads every number and picture from figures/."""

from pathlib import Path

import typst

from vsgcore.plots.style import HANGUL_FONT


def build(root: Path) -> bytes:
    """The article of the checkout at `root`, with no font but Typst's own and our Hangul one."""
    fonts = {"font_paths": [Path(HANGUL_FONT).parent], "ignore_system_fonts": True}
    return typst.compile(root / "docs/article/article.typ", root=root, **fonts)


if __name__ == "__main__":
    checkout = Path(__file__).parents[2]
    (checkout / "docs/article.pdf").write_bytes(build(checkout))
