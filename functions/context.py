"""The folder and the aliases of the project in use.

This module imports little, because importing `functions` imports it.
"""

from collections.abc import Mapping
from pathlib import Path

from ontology.context import ContextValue

current_aliases: ContextValue[Mapping[str, str]] = ContextValue()
current_folder: ContextValue[Path | None] = ContextValue()
