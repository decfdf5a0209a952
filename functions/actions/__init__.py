"""Takes an operation from its request to a plan, and on to a receipt."""
