"""statsforecast's forecasts, in an environment of its own, since it holds pandas below 3.

Reads a JSON list of arguments for `forecasts`, and prints a list of its results.
"""

import json
import sys
import time
import warnings

import numpy as np
from statsforecast.models import AutoARIMA, AutoCES, AutoETS, DynamicOptimizedTheta


def forecasts(values, period, horizon):
    """AutoETS's forecast, the median of four methods' forecasts, and the CPU seconds."""
    start = time.process_time()
    found = []
    for kind in [AutoETS, AutoCES, AutoARIMA, DynamicOptimizedTheta]:
        try:
            found.append(kind(season_length=period).forecast(np.array(values), horizon)["mean"])
        except Exception:  # it raises the bare class when no model fits; the others then decide
            if kind is AutoETS:
                raise
    return found[0].tolist(), np.median(found, axis=0).tolist(), time.process_time() - start


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    json.dump([forecasts(*case) for case in json.load(sys.stdin)], sys.stdout)
