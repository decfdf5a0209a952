"""The classes for attachments, at the import path that Foundry code uses."""

from ontology.media import Attachment, AttachmentMetadata

__all__ = ["Attachment", "AttachmentMetadata"]
