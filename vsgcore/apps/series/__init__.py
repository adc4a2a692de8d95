"""From a user's series to a forecast and a report. `command.py` lists the steps."""
