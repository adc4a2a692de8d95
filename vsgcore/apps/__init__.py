"""Everything for a user's files, from reading to report. The rest of the library never imports it."""
