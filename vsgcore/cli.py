"""The `vsgcore` command. It imports the rest only once it has work, so that --help is instant."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from vsgcore.apps.options import COMMANDS


class Joined(argparse.Action):
    """Gathers all of a flag's values, as a notebook has them: one text, with semicolons."""

    def __call__(self, _: Any, given: Any, values: Any, flag: str | None = None) -> None:
        setattr(given, self.dest, "; ".join(filter(None, [getattr(given, self.dest), *values])))


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="vsgcore", description="Learning from very few rows.")
    commands = top.add_subparsers(dest="command", required=True)

    add = commands.add_parser("reproduce", help="Rerun the papers' notebooks.").add_argument
    add("names", nargs="*", metavar="NAME", default=["dvsg", "committee"],
        help="dvsg, committee, claims, all, or one notebook (default: both papers)")  # fmt: skip
    add("-p", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"),
        help="set a notebook parameter")  # fmt: skip
    add("--out", type=Path, metavar="DIR",
        help="write DIR/figures (default: here; runs/... if parameters change)")  # fmt: skip

    for name, kind in COMMANDS.items():
        add = commands.add_parser(name, help=kind.__doc__, description=kind.__doc__).add_argument
        file, *others = kind.declared()
        add("file", nargs="?", default="", **file.metadata)
        for option in others:
            flag = ("--" if len(option.name) > 1 else "-") + option.name.replace("_", "-")
            if isinstance(option.default, bool):
                add(flag, action="store_true", help=option.metadata["help"])
                continue
            action: Any = Joined if "nargs" in option.metadata else "store"
            usual = option.default
            add(flag, action=action, type=type(usual), default=usual, **option.metadata)
        add("--out", type=Path, metavar="DIR", help="default: a new folder named after the file")
    return top


def run(given: argparse.Namespace) -> list[Path]:
    # If it can, jsonschema spends two seconds building a URI grammar that notebooks never use.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    if given.command == "reproduce":
        from vsgcore.jupyter.runner import reproduce

        if sys.stderr.isatty():
            os.environ["VSGCORE_TERMINAL"] = "1"  # tells the notebooks' studies to show progress
        return reproduce(given.names, dict(given.p), given.out)
    from vsgcore.apps.commands import report_on

    return report_on(given.command, COMMANDS[given.command].among(vars(given)), given.out)


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Western Windows console has no Hangul
        sys.stdout.reconfigure(errors="backslashreplace")
    atexit.register(gc.freeze)  # or Python spends a second tidying the libraries on its way out
    given = parser().parse_args(argv)
    try:
        written = run(given)
    except (ValueError, OSError, RuntimeError) as error:
        print(f"vsgcore: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("vsgcore: interrupted", file=sys.stderr)
        return 130
    for folder in dict.fromkeys(path.parent for path in written):
        print(f"Wrote to {folder}: {', '.join(p.name for p in written if p.parent == folder)}")
    return 0
