"""Stand-ins for what Foundry has and ontofn does not.

Importing a stand-in works, so that the other functions in the importing module still load. Using it
raises `Unsupported`.
"""

from typing import Any, NoReturn

from ontology.errors import unsupported

_DOC = "A Foundry feature that ontofn lacks. It can be imported, and using it raises `Unsupported`."


class _Absent(type):
    """The metaclass of a stand-in, which raises when called, read or used as an annotation."""

    _feature: str

    def __call__(cls, *_values: object, **_named: object) -> NoReturn:
        raise unsupported(f"{cls._feature} ({cls.__name__})")

    __get_pydantic_core_schema__ = __call__

    def __getattr__(cls, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        cls()

    def __getitem__(cls, _parameter: object) -> "_Absent":
        return cls


def absent(feature: str, *names: str) -> list[Any]:
    """Return a stand-in for each name. `feature` is what its error says is unsupported."""
    return [_Absent(name, (), {"_feature": feature, "__doc__": _DOC}) for name in names]
