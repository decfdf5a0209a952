"""Lists, accepts and rejects the tracked changes of a Word document."""
