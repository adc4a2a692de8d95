"""Committees of evolved neural trees."""
