"""Seeded experiments. Each takes settings and returns tidy DataFrames."""
