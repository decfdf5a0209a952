"""Backs up a database to one file."""

from pathlib import Path

from ontology.errors import Refused
from ontology.store.store import Store
from ontology.transfer.export_paths import replacing


def back_up(store: Store, path: Path) -> None:
    if path.exists():
        raise Refused(f"{path} already exists, so nothing was written. Name a new file.")
    with replacing(path) as draft, store.database.translating():
        draft.touch(0o600)
        store.database.dialect.back_up(draft)
