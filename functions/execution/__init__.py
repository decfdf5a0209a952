"""Runs functions: in confined workers, which reach data only by asking the host."""
