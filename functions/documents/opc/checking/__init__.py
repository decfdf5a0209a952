"""Checks what every Office file has: its zip, its parts, their relationships and signatures."""

from functions.documents.opc.checking.parts import check_content_types, check_entries, check_parts
from functions.documents.opc.checking.relationships import check_relationships
from functions.documents.opc.checking.signatures import check_signatures

CHECKS = (check_entries, check_parts, check_content_types, check_relationships, check_signatures)
