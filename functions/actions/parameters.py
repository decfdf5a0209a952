"""An action's parameters as JSON data, for the history and for idempotency keys."""

import json
from collections.abc import Sequence
from typing import Any

from functions.loading.value_limits import check_parameters
from functions.present.json_data import object_as_key, to_json_data
from ontology.client.calls import Arguments
from ontology.client.object_set import ObjectSet
from ontology.values import to_wire


def recorded_parameters(
    calls: Sequence[Arguments], *, sets_as_queries: bool = False
) -> dict[str, Any]:
    """Return the parameters with each object as its key, and each object set as a list of keys.

    With `sets_as_queries`, an object set is given as the query that defines it.
    """

    def simplify(value: object) -> object:
        if sets_as_queries and isinstance(value, ObjectSet):
            return json.loads(to_wire(value._select))
        return object_as_key(value)

    for arguments in calls:
        check_parameters(arguments)
    given = calls[0] if len(calls) == 1 else {"requests": calls}
    parameters: dict[str, Any] = to_json_data(given, simplify)
    return parameters
