"""From a user's table and goals to the trials worth running next."""
