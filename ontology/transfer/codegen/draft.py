"""`TypeDraft`, which collects a generated type's properties and links."""

from dataclasses import dataclass, field

from ontology.transfer.codegen.source import PropertySource, RelationshipSource, TypeSource
from ontology.transfer.naming import property_names


@dataclass
class TypeDraft:
    """An object type that is being generated, to which properties and links can be added."""

    name: str
    table: str
    doc: str | None
    properties: dict[str, PropertySource]
    """The properties, keyed by their original names: column names, or Foundry's API names."""
    links: list[RelationshipSource] = field(default_factory=list)

    @property
    def key(self) -> PropertySource:
        return next(each for each in self.properties.values() if each.key)

    def free_name(self, wanted: str, *taken: str) -> str:
        """Return a name for a link, based on `wanted`, that is not in use or among `taken`."""
        used = [*taken, *(x.name for x in self.properties.values()), *(x.name for x in self.links)]
        [name] = property_names([f"{wanted}_link" if wanted in used else wanted], used)
        return name

    def finished(self) -> TypeSource:
        """Return the finished declaration, ready to be written as source code."""
        properties = list(self.properties.values())
        return TypeSource(self.name, properties, self.links, self.doc, self.table)
