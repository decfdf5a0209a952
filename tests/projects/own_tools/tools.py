"""The three agent tools, as a Foundry developer writes them for themselves."""

import io
import sys
import traceback

from functions.api import OntologyEdit, Optional, String, function
from ontology_sdk import FoundryClient
from ontology_sdk.ontology.objects import Note


def namespace(input_data):
    names = {name: __import__(name) for name in ("json", "pandas", "pptx", "ontology_sdk")}
    for module in ("ontology_sdk.ontology.objects", "ontology_sdk.ontology.object_sets"):
        loaded = __import__(module, fromlist=["*"])
        names |= {name: getattr(loaded, name) for name in dir(loaded)}
    return names | {"client": FoundryClient(), "input_data": input_data}


@function(beta=True)
def get_code_executor_docs() -> String:
    return "My own guide."


@function(beta=True)
def execute_code(
    code: String, input_data: Optional[String] = None, return_variable: Optional[String] = None
) -> String:
    names, original = namespace(input_data), sys.stdout
    sys.stdout = printed = io.StringIO()
    try:
        exec(code, names)
    except Exception:
        return "Execution error:\n" + traceback.format_exc()
    finally:
        sys.stdout = original
    return str(names[return_variable]) if return_variable else "mine: " + printed.getvalue()


@function(beta=True, edits=[Note])
def execute_code_with_edits(code: String, input_data: Optional[String]) -> list[OntologyEdit]:
    exec(code, names := namespace(input_data))
    if "edits" not in names:
        raise RuntimeError("Please define edits.")
    return names["edits"].get_edits()
