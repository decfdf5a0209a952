"""Tests the engine against the results that a workbook has stored."""

from collections.abc import Collection, Mapping

from functions.documents.workbook.areas import Place
from functions.documents.workbook.calculation.engine import Result
from functions.documents.workbook.calculation.locales import may_depend_on_locale
from functions.documents.workbook.calculation.model import Model
from functions.documents.workbook.calculation.needs import is_volatile
from functions.documents.workbook.calculation.stored import agree
from functions.documents.workbook.formulas.dependencies import Dependencies, Propagation


def choose_locales(model: Model, stored: Mapping[Place, Result]) -> None:
    """Keep only those of the model's locales that reproduce the most stored results."""
    if len(model.locales) == 1:
        return
    if places := [x for x in model.dependencies.places_where(may_depend_on_locale) if x in stored]:
        scores = {
            locale: sum(agree(stored[x], y) for x, y in model.values_in(locale, places).items())
            for locale in model.locales
        }
        model.narrow_locales([each for each in scores if scores[each] == max(scores.values())])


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
    excused = {*model.doubts, *(set(dependencies.places_where(is_volatile)) - model.fixed)}
    excused |= dependencies.affected_by(excused)
    return {place: value for place, value in differing.items() if place not in excused}


def first_causes(dependencies: Dependencies, differing: Collection[Place]) -> set[Place]:
    """Return the formulas that differ by themselves, rather than by reading another that does."""
    if not differing:
        return set()
    causes = set(differing) - dependencies.affected_by(differing)
    explained = causes.union(Propagation(dependencies).follow(causes))
    causes |= set(differing) - explained  # These seem to read one another.
    for block in dependencies.blocks:
        if block.fills and not causes.isdisjoint(cells := dependencies.places_of(block)):
            causes = causes.difference(cells).union(block.places)
    return causes
