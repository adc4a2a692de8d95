"""From a user's series to a forecast and a report. Start at `command.run_forecast`.

The data        prepare, with time_axis and regular; inputs does the same for a pandas Series
The model       forecaster, whose steps are transform, season, month_edges, outliers, methods,
                combination, nonlinear (the committee) and bands
The report      backtest, findings, plots, and the template forecast.md
"""
