"""Short names for objects and sets of objects, by which a form says what its page showed."""

import hashlib
from collections.abc import Iterable

from ontology.plan import Change
from ontology.store.planning.subjects import subject_of
from ontology.values import to_wire

_BYTES = 8


def digest_of(changes: Iterable[Change]) -> str:
    """Return a text that is equal for two lists of changes to the same objects and links."""
    objects = sorted({to_wire(subject_of(each)) for each in changes})
    return hashlib.blake2b(b"\n".join(objects), digest_size=_BYTES).hexdigest()
