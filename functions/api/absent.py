"""Stand-ins for what Foundry has and ontofn does not.

Importing one works, so that the other functions of its module do. Any use of it says so.
"""

from typing import Any, NoReturn

from ontology.errors import unsupported


class _Absent(type):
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
    return [_Absent(name, (), {"_feature": feature}) for name in names]
