from ontology.media import Media, MediaFullMetadata, MediaMetadata, MediaReference

__all__ = ["Media", "MediaFullMetadata", "MediaMetadata", "MediaReference"]
