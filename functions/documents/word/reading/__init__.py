"""Reads a Word document as a person sees it: its styles, numbering and what is concealed."""
