"""The list of applied actions, and undoing one."""
