"""Functions from results to a Figure, and one style."""
