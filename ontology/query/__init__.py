"""Queries as immutable expression trees. They hold no SQL, and cross the sandbox's pipe as JSON."""
