"""The aliases of the project in use. This imports little, since importing `functions` needs it."""

from collections.abc import Mapping

from ontology.context import ContextValue

current_aliases: ContextValue[Mapping[str, str]] = ContextValue()
