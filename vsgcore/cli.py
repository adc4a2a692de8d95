"""The `vsgcore` command. It imports the rest only once it has work, so that --help is instant."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="vsgcore", description="Learning from very few rows.")
    commands = top.add_subparsers(dest="command", required=True)

    add = commands.add_parser("reproduce", help="rerun the papers' notebooks").add_argument
    add("names", nargs="*", metavar="NAME", default=["dvsg", "committee"],
        help="dvsg, committee, claims, all, or one notebook (default: both papers)")  # fmt: skip
    add("-p", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"),
        help="set a notebook parameter")  # fmt: skip
    add("--out", type=Path, metavar="DIR",
        help="write DIR/figures (default: here; runs/... if parameters change)")  # fmt: skip

    table = commands.add_parser("analyze", help="find what predicts a column of your table")
    add = table.add_argument
    add("file", nargs="?", help="CSV, TSV or XLSX (default: a sample of concrete mixes)")
    add("--target", metavar="COLUMN", help="the column to predict")
    add("--predict", metavar="FILE", help="a second table, of rows to predict")
    add("--groups", metavar="COLUMN", help="rows that share this column's value stay in one fold")
    add("--ignore", metavar="COLUMNS", help="columns to leave out, separated by commas")
    add("--categories", metavar="COLUMNS", help="columns to take as categories, even if numbers")

    series = commands.add_parser("forecast", help="forecast a column of your series")
    add = series.add_argument
    add("file", nargs="?", help="CSV, TSV or XLSX (default: yearly sunspots)")
    add("--column", help="the column to forecast")
    add("--horizon", type=int, metavar="H", help="steps ahead (default: 12)")
    add("--time", metavar="COLUMN", help="the column of times (default: found by name or type)")
    add("--lags", type=int, help="past values to use (default: 12 for monthly data, otherwise 5)")

    for command in (table, series):
        add = command.add_argument
        add("--sheet", help="the worksheet (default: the first with a table)")
        add("--encoding", help="the text encoding (default: detected)")
        add("--decimal", choices=[".", ","], metavar="MARK", help="'.' or ',' (default: detected)")
        add("--seed", type=int, help="random seed (default: 0)")
        add("--out", type=Path, metavar="DIR", help="default: a new folder named after the file")
    return top


def run(options: dict) -> list[Path]:
    # If it can, jsonschema spends two seconds building a URI grammar that notebooks never use.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    if sys.stderr.isatty():
        os.environ["VSGCORE_TERMINAL"] = "1"  # tells the notebooks' studies to show their progress
    command, out = options.pop("command"), options.pop("out")
    if command == "reproduce":
        from vsgcore.runner import reproduce

        return reproduce(options["names"], dict(options["p"]), out)
    from vsgcore.own_data import report_on

    return report_on(command, {k: v for k, v in options.items() if v is not None}, out)


def main(argv: Sequence[str] | None = None) -> int:
    options = vars(parser().parse_args(argv))
    try:
        written = run(options)
    except (ValueError, OSError, RuntimeError) as error:
        print(f"vsgcore: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("vsgcore: interrupted", file=sys.stderr)
        return 130
    for folder in dict.fromkeys(path.parent for path in written):
        print(f"Wrote to {folder}: {', '.join(p.name for p in written if p.parent == folder)}")
    return 0
