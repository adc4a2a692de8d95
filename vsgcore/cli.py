"""The `vsgcore` command. It imports the rest only once it has work, so that --help is instant."""

import argparse
import atexit
import gc
import io
import os
import re
import sys
from collections.abc import Sequence
from dataclasses import Field
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vsgcore.apps.options import Options

_EXIT_FAILED = 1
_EXIT_INTERRUPTED = 130  # the shells' convention: 128 + SIGINT
# Such as -5,200 or -A+B<=3, which argparse would take for flags. `-n=3` is one.
_VALUE_WITH_MINUS = re.compile(r"-(?:\.?\d|(?!-|[np]=).*[<>=≤≥])")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line. Returns the exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Western Windows console has no Hangul
        sys.stdout.reconfigure(errors="backslashreplace")
    atexit.register(gc.freeze)  # or Python spends a second tidying the libraries on its way out
    words = sys.argv[1:] if argv is None else list(argv)
    # The papers stand alone: reproducing them imports none of the tools for users' files.
    parser = build_parser(with_reports=words[:1] != ["reproduce"])
    arguments = parser.parse_args([_shielded(word) for word in words])
    try:
        written = run(arguments)
    except (ValueError, OSError, RuntimeError) as error:  # their messages are meant for users
        print(f"vsgcore: {error}", file=sys.stderr)
        return _EXIT_FAILED
    except KeyboardInterrupt:
        print("vsgcore: interrupted", file=sys.stderr)
        return _EXIT_INTERRUPTED
    _print_by_folder(written)
    return 0


def _shielded(word: str) -> str:
    """argparse takes any word with a leading space for a value."""
    return f" {word}" if _VALUE_WITH_MINUS.match(word) else word


def _as_typed(word: str) -> str:
    """Undoes `_shielded`."""
    return word[1:] if word == _shielded(word[1:]) else word


def run(arguments: argparse.Namespace) -> list[Path]:
    """Carry out a parsed command. Returns the files written."""
    # If it can, jsonschema spends two seconds building a URI grammar that notebooks never use.
    # None in `sys.modules` makes the import of that grammar fail.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    if arguments.command == "reproduce":
        return _run_reproduce(arguments)
    return _run_report(arguments)


def _run_reproduce(arguments: argparse.Namespace) -> list[Path]:
    from vsgcore.jupyter.runner import reproduce

    if sys.stderr.isatty():
        os.environ["VSGCORE_TERMINAL"] = "1"  # tells the notebooks' studies to show progress
    return reproduce(arguments.names, dict(arguments.p), arguments.out)


def _run_report(arguments: argparse.Namespace) -> list[Path]:
    from vsgcore.apps.commands import report_on
    from vsgcore.apps.options import COMMANDS

    options = COMMANDS[arguments.command].among(vars(arguments))
    return report_on(arguments.command, options, arguments.out)


def _print_by_folder(written: Sequence[Path]) -> None:
    names_by_folder: dict[Path, list[str]] = {}
    for path in written:
        names_by_folder.setdefault(path.parent, []).append(path.name)
    for folder, names in names_by_folder.items():
        print(f"Wrote to {folder}: {', '.join(names)}")


def build_parser(with_reports: bool = True) -> argparse.ArgumentParser:
    """The parser of `reproduce`, and of each command that reports on a user's file."""
    parser = argparse.ArgumentParser(prog="vsgcore", description="Learning from very few rows.")
    commands = parser.add_subparsers(dest="command", required=True)
    reproduce = commands.add_parser("reproduce", help="Rerun the papers' notebooks.")
    _add_reproduce_arguments(reproduce)
    if not with_reports:
        return parser
    from vsgcore.apps.options import COMMANDS

    for name, options in COMMANDS.items():
        report = commands.add_parser(name, help=options.__doc__, description=options.__doc__)
        _add_report_arguments(report, options)
    return parser


def _add_reproduce_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        default=["dvsg", "committee"],
        help="dvsg, committee, claims, all, or one notebook (default: both papers)",
    )
    parser.add_argument(
        "-p",
        nargs=2,
        type=_as_typed,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help="set a notebook parameter",
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="write DIR/figures (default: here; runs/... for changed parameters or a copy)",
    )


def _add_report_arguments(parser: argparse.ArgumentParser, options: type["Options"]) -> None:
    file, *others = options.declared()
    parser.add_argument("file", nargs="?", type=_as_typed, default="", **file.metadata)
    for option in others:
        _add_flag(parser, option)
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="default: a new folder named after the file"
    )


def _add_flag(parser: argparse.ArgumentParser, option: Field[Any]) -> None:
    """The flag for one field of `Options`, whose metadata holds keywords for `add_argument`."""
    dashes = "-" if len(option.name) == 1 else "--"
    flag = dashes + option.name.replace("_", "-")
    if isinstance(option.default, bool):
        parser.add_argument(flag, action="store_true", help=option.metadata["help"])
        return
    takes_several = "nargs" in option.metadata
    parser.add_argument(
        flag,
        action=_JoinWithSemicolons if takes_several else "store",
        type=_as_typed if isinstance(option.default, str) else type(option.default),
        default=option.default,
        **option.metadata,
    )


class _JoinWithSemicolons(argparse.Action):
    """Gathers all of a flag's values, as a notebook has them: one text, with semicolons."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: str | Sequence[str] | None,
        option_string: str | None = None,
    ) -> None:
        assert isinstance(values, list)  # since the flag has `nargs`
        earlier = getattr(namespace, self.dest)  # the flag may be given more than once
        texts = [text for text in [earlier, *values] if text]
        setattr(namespace, self.dest, "; ".join(texts))
