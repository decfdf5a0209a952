"""Rewrites every reference in a workbook when cells move, or sheets and tables are renamed."""
