"""Moves rows, columns and sheets, and with them every reference."""
