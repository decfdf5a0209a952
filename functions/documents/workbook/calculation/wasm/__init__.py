"""Runs formulon, the calculation engine, which is a WebAssembly module."""
