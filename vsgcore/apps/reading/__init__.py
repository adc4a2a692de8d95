"""A user's file to a typed DataFrame."""
