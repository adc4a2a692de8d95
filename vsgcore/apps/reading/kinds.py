"""Only for `trials`, until it imports this from `columns`."""

from vsgcore.apps.reading.columns import unit_in_name

__all__ = ["unit_in_name"]
