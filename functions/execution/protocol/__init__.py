"""The messages that pass between the host and the sandbox."""
