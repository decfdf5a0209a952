"""Looking back: the log, undoing an action, and keeping the record in order."""
