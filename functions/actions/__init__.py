"""Takes a call from its parameters to a value, or to a plan that is ready to commit."""
