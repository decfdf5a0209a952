"""Text that is in no paragraph or cell: alternative text, links, chart labels and page headers."""
