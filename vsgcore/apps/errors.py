"""The wording of errors and advice, for a terminal and for a notebook."""

import contextlib
import re
import shlex
from collections.abc import Iterator

_FLAG = re.compile(r"(?<!\S)--([a-z][a-z-]+)")
_SPECIAL_IN_DOUBLE_QUOTES = re.compile(r'["$`!\\]')  # to a POSIX shell


def quoted(text: str) -> str:
    """An option's value, ready to copy. Every shell takes double quotes around ordinary text."""
    if _SPECIAL_IN_DOUBLE_QUOTES.search(text):
        return shlex.quote(text)
    return f'"{text}"'


def without_flags(text: str) -> str:
    """The text for a notebook, which has `predict_sheet` where a command has --predict-sheet."""

    def as_parameter(flag: re.Match[str]) -> str:
        name = flag[1].replace("-", "_")
        return f"`{name}`"

    return _FLAG.sub(as_parameter, text)


class InputError(ValueError):
    """A mistake in a user's file or options. Jupyter shows its message, and no traceback."""

    def _render_traceback_(self) -> list[str]:  # IPython calls this, if an exception has it
        return [without_flags(str(self))]


@contextlib.contextmanager
def plain_errors() -> Iterator[None]:
    """Turn the errors whose messages are meant for users into `InputError`."""
    try:
        yield
    except (ValueError, OSError) as error:
        raise InputError(str(error)) from None
