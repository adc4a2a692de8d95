"""Which columns of a table are set, which are measured, and which are neither.

`rules` decides. It asks `layout` where the settings and results stand, `names` what a column's name
says, and `labels` and `dependence` what its values say. `role` has the types.
"""

from vsgcore.apps.roles.role import CIRCUMSTANCE, RESULT, SETTING, UNUSED, Declared, Kind, Role
from vsgcore.apps.roles.rules import FIRST_DESIGN, pasted_columns, roles_of

__all__ = [
    "CIRCUMSTANCE",
    "FIRST_DESIGN",
    "RESULT",
    "SETTING",
    "UNUSED",
    "Declared",
    "Kind",
    "Role",
    "pasted_columns",
    "roles_of",
]
