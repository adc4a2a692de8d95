"""Everything for a user's files, from reading to report. Only the command line imports it."""
