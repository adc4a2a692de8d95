"""smogn's and ImbalancedLearningRegression's rows, in the peers' own environment.

Reads a JSON list of tables, target last, and prints each method's rows for each.
"""

import contextlib
import io
import json
import random
import sys
import warnings

import ImbalancedLearningRegression as iblr
import numpy as np
import pandas as pd
import smogn

METHODS = {
    "smogn": smogn.smoter,
    "iblr SMOTE": iblr.smote,
    "iblr Gaussian noise": iblr.gn,
    "iblr oversampling": iblr.ro,
    "iblr ADASYN": iblr.adasyn,
}


def resampled(method, rows):
    """None if it refuses the table, as these do when no values are rare."""
    table = pd.DataFrame(rows).add_prefix("c")
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002 (they use the global one)
    quiet = io.StringIO()
    with (
        contextlib.suppress(Exception),
        contextlib.redirect_stdout(quiet),
        contextlib.redirect_stderr(quiet),
    ):
        return method(data=table, y=table.columns[-1]).dropna().to_numpy(float).tolist()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    tables = json.load(sys.stdin)
    json.dump(
        [{name: resampled(m, rows) for name, m in METHODS.items()} for rows in tables], sys.stdout
    )
