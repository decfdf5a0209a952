"""The trusted side: starts workers, limits them, and answers their requests for data."""
