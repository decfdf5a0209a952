"""The classes for media, at the import path that Foundry code uses."""

from ontology.media import Media, MediaFullMetadata, MediaMetadata, MediaReference

__all__ = ["Media", "MediaFullMetadata", "MediaMetadata", "MediaReference"]
