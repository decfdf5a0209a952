"""Shows stored values in the units that Office shows them in."""

from collections.abc import Callable

_EMUS_IN_A_POINT = 12_700
_EMUS_IN_A_CENTIMETRE = 360_000


def _scaled(divisor: float, unit: str) -> Callable[[str], str]:
    return lambda value: f"{round(float(value) / divisor, 2):g}{unit}"


half_points = _scaled(2, " pt")
eighth_points = _scaled(8, " pt")
twips = _scaled(20, " pt")
hundredth_points = _scaled(100, " pt")
emus_as_points = _scaled(_EMUS_IN_A_POINT, " pt")
emus = _scaled(_EMUS_IN_A_CENTIMETRE, " cm")
degrees = _scaled(60_000, "°")
thousandth_percent = _scaled(1000, "%")


def verbatim(value: str) -> str:
    """Show a value that is a phrase already, without quoting it."""
    return value


def on_off(value: str) -> str:
    """Show a switch as "on" or "off"."""
    return {"1": "on", "0": "off"}.get(value, value)


def hidden_or_shown(value: str) -> str:
    """Show a switch that hides something."""
    return {"1": "hidden", "0": "shown"}.get(value, f"hidden: {value}")


def colour(value: str) -> str:
    """Show an RGB colour, with its name if it is white or black."""
    name = {"FFFFFF": "white", "000000": "black"}.get(value[-6:].upper())
    return f"{name} ({value})" if name else value


def excerpt(text: str, longest: int = 60) -> str:
    """Quote the start of a text, to say which one is meant."""
    return repr(text if len(text) <= longest else f"{text[:longest]}…")
