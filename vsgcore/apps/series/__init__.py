"""From a user's series to a forecast and a report. `pipeline.py` lists the steps."""
