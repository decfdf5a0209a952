"""Brings the body of one Word document into another."""
