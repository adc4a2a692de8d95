"""Measure speed and accuracy: python -m benchmarks [PART...]. See docs/benchmarks.md."""

import argparse
from importlib import import_module
from pathlib import Path

PARTS = ["peers", "kernels", "scaling", "commands", "papers", "tables", "unseen", "series"]
PARTS += ["competitions", "augmenters", "trials", "whole_projects", "designs", "terms"]
PARTS += ["experiments"]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, help=", ".join(PARTS))
    parser.add_argument("--folder", type=Path, help="CSV files for `tables`, `series` or `trials`")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    if options.folder and options.parts not in (["tables"], ["series"], ["trials"]):
        parser.error("--folder goes with `tables`, `series` or `trials` alone")
    for part in options.parts:
        print(f"\n## {part}")
        folders = [options.folder] if options.folder else []
        import_module(f"benchmarks.{part}").main(*folders)
