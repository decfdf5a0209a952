"""Copies slides, layouts and masters in two steps, since they can refer to each other."""

from functions.documents.merging.three_way import ThreeWay


def reserve(three_way: ThreeWay, part: str) -> str:
    """Return the name that the copy of a part of the source will have. `fill_reserved` follows."""
    copy = three_way.target.add(part, b"", three_way.source.content_type(part))
    three_way.carrier.counterparts[part] = copy
    return copy


def fill_reserved(three_way: ThreeWay, part: str) -> None:
    """Copy a reserved part with all that it owns. It may raise `NoCounterpart`."""
    copy = three_way.carrier.counterparts[part]
    three_way.target.write(copy, three_way.source.read(part))
    three_way.carrier.copy_relationships(part, copy)
