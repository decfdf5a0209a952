from ontology.media import Attachment, AttachmentMetadata

__all__ = ["Attachment", "AttachmentMetadata"]
