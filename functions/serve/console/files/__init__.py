"""What the console shows of a file: its changes, its cells, its pages and its bytes."""
