"""Compiles and runs Rust, confined at each step."""
