"""Keeps a notebook for users' data from reporting on any parameters but those on screen.

After an error, JupyterLab's Run All may go on with the remaining cells, which would then use the
variables of an earlier run. So a run starts at the parameters cell, with no variables, and it ends
at its first error: until the next run, no cell that uses `report` is executed.
"""

import functools
import re
from typing import Any

from vsgcore.apps import parameters_cell
from vsgcore.apps.errors import InputError
from vsgcore.apps.options import COMMANDS, Options
from vsgcore.jupyter.output import has_kernel, scroll_to_running_cell

_USES_REPORT = re.compile(r"\breport\b")  # all that a template shows or writes goes through it


def watch(command: str) -> None:
    """Guard the running notebook, which has this command's parameters."""
    watch_for(COMMANDS[command])


def watch_for(options_class: type[Options]) -> None:
    """Without a kernel there is nothing to guard: an error ends the program."""
    if has_kernel():
        from IPython import get_ipython  # only here, since the commands do without IPython

        _guard_of(get_ipython()).types = parameters_cell.types_of(options_class)


@functools.cache
def _guard_of(shell: Any) -> "Guard":
    """One for each kernel, however often the first cell runs."""
    guard = Guard(shell)
    # Of IPython's hooks, only an input transformer can refuse a cell before Python parses it.
    shell.input_transformers_post.append(guard.check_cell)
    shell.events.register("pre_run_cell", guard.before_cell)
    shell.events.register("post_run_cell", guard.after_cell)
    return guard


class Guard:
    """IPython calls these three methods for every cell, in this order."""

    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.types: parameters_cell.Types = {}
        self.has_failed = False  # since the parameters cell last began

    def check_cell(self, lines: list[str]) -> list[str]:
        """Refuse mistyped parameters, and any addition to the report of a run that has failed."""
        source = "".join(lines)
        if parameters_cell.is_parameters_cell(source, self.types):
            parameters_cell.check(source, self.types)
        elif self.has_failed and _USES_REPORT.search(source):
            raise InputError("Skipped after an error. Correct that, and choose Run All Cells.")
        return lines

    def before_cell(self, cell: Any) -> None:
        """The parameters cell starts a new run."""
        if parameters_cell.is_parameters_cell(cell.raw_cell, self.types):
            self.has_failed = False
            for name in self.shell.run_line_magic("who_ls", ""):  # all variables but IPython's own
                del self.shell.user_ns[name]

    def after_cell(self, result: Any) -> None:
        """The first error ends the run, and is brought into view."""
        if not (result.success or self.has_failed):
            self.has_failed = True
            scroll_to_running_cell()
