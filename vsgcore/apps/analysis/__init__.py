"""What matters in a table, and what to expect."""
