"""Offers a project to other programs."""
