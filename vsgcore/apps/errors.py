"""Faults in a user's file or options, and advice, for someone who has no terminal."""

import contextlib
import re
import shlex
from collections.abc import Iterator

_FLAG = re.compile(r"(?<!\S)--([a-z][a-z-]+)")


def quoted(text: str) -> str:
    """An option's value, ready to copy. Every shell takes double quotes around ordinary text."""
    return shlex.quote(text) if re.search(r'["$`!\\]', text) else f'"{text}"'


def without_flags(text: str) -> str:
    """A notebook and a function have a parameter where the command has a flag."""
    return _FLAG.sub(lambda flag: f"`{flag[1].replace('-', '_')}`", text)


class InputError(ValueError):
    """Jupyter shows it as one line."""

    def _render_traceback_(self) -> list[str]:
        from vsgcore.jupyter.output import scroll_to_running_cell

        scroll_to_running_cell()
        return [without_flags(str(self))]


@contextlib.contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError) as error:
        raise InputError(str(error)) from None
