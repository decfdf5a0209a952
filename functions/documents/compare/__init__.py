"""What comparing needs in every format: alignment, the walk over two trees, and its results."""
