"""Tests the engine against the results that a workbook has stored."""

from collections.abc import Collection, Mapping

from functions.documents.workbook.areas import Place
from functions.documents.workbook.calculation.model import Model
from functions.documents.workbook.calculation.needs import is_volatile
from functions.documents.workbook.calculation.stored import agree
from functions.documents.workbook.calculation.values import Result


def disagreements(
    model: Model, stored: Mapping[Place, Result], values: Mapping[Place, Result]
) -> dict[Place, Result]:
    """Return the engine's results that differ from the stored ones, though they should not."""
    differing = {x: values[x] for x, result in stored.items() if not agree(result, values[x])}
    dependencies = model.dependencies
    for place in dependencies.first_cells_of_spills():
        block = dependencies.block_at(place)
        if block and place in stored and block.fills != model.spills.get(place):
            differing[place] = values[place]
    if not differing:
        return {}
    excused = {*model.doubts, *(set(dependencies.places_where(is_volatile)) - model.pinned)}
    excused |= dependencies.affected_by(excused)
    return {place: value for place, value in differing.items() if place not in excused}


def unreproduced(
    model: Model, stored: Mapping[Place, Result], differing: Collection[Place]
) -> set[Place]:
    """Return the formulas that differ by themselves, rather than by reading another that does.

    The first to differ are given their stored results. Those that then agree were not at fault.
    """
    if not differing:
        return set()
    dependencies = model.dependencies
    following = dependencies.affected_by(differing).intersection(differing)
    found = set(differing) - following
    if following:
        plain = (x for x in found if (block := dependencies.block_at(x)) and block.is_plain)
        model.pin({place: stored[place] for place in plain})
        found.update(
            x for x, value in model.values(following).items() if not agree(stored[x], value)
        )
    for block in dependencies.blocks:
        if block.fills and not found.isdisjoint(cells := dependencies.places_of(block)):
            found.difference_update(cells)
            found.update(block.places)
    return found
