"""From a user's table to effects, predictions and a report."""
