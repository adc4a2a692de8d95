"""The sentences of the forecast report."""

from typing import Any

import pandas as pd


def summary(model: Any, rmse: pd.DataFrame, ahead: pd.DataFrame) -> list[str]:
    value, low, high = ahead.iloc[0, :3]
    errors, overall = rmse.iloc[0], (rmse**2).mean()
    mix = f"The forecast is {model.share_:.0%} committee; the rest is autoregression."
    lines = [
        f"The next value is forecast at {value:.5g}, with a 90% band from {low:.5g} to {high:.5g}.",
        mix if model.share_ else "The committee earned no say, so the forecast is autoregression.",
        f"One step ahead, the replay's typical error was {errors['Forecaster']:.3g}, against "
        f"{errors['Autoregression']:.3g} for autoregression and {errors['Persistence']:.3g} for "
        "repeating the last value.",
    ]
    if overall["Persistence"] < overall["Forecaster"]:
        lines.append("Over the whole horizon, repeating the last value did better. Prefer that.")
    return lines
