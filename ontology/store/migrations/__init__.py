"""Brings a database's tables into line with their classes."""
