"""Tells the receivers in `[[notify]]` of proposals, decisions, actions and conflicts."""
