"""Repeats people's real edits of workbooks, and scores the outcome against Excel's."""
