"""The backend on SQL: snapshots, plans, and the one path by which changes are committed."""
