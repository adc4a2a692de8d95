"""From a typed table to the rows, inputs and target of a model.

`preparation` has the steps. It leaves out `sentinels`, asks the user its `questions`, and finds the
`inputs`. The result is a `data.TableData`, and `region` compares new rows with its measured ones.
"""

from vsgcore.apps.table_data.data import MIN_ROWS, TableData
from vsgcore.apps.table_data.inputs import EMPTY, Number, inputs_in
from vsgcore.apps.table_data.preparation import assign_roles, prepare

__all__ = ["EMPTY", "MIN_ROWS", "Number", "TableData", "assign_roles", "inputs_in", "prepare"]
