"""A type that is still gaining its properties and links."""

from dataclasses import dataclass, field

from ontology.transfer.codegen.source import PropertySource, RelationshipSource, TypeSource
from ontology.transfer.naming import property_names


@dataclass
class TypeDraft:
    name: str
    table: str
    doc: str | None
    properties: dict[str, PropertySource]
    """By the name that each has in its origin: a column's, or an API name."""
    links: list[RelationshipSource] = field(default_factory=list)

    @property
    def key(self) -> PropertySource:
        return next(each for each in self.properties.values() if each.key)

    def free_name(self, wanted: str, *taken: str) -> str:
        used = [*taken, *(x.name for x in self.properties.values()), *(x.name for x in self.links)]
        [name] = property_names([f"{wanted}_link" if wanted in used else wanted], used)
        return name

    def finished(self) -> TypeSource:
        properties = list(self.properties.values())
        return TypeSource(self.name, properties, self.links, self.doc, self.table)
