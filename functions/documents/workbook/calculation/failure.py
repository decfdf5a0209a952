"""The one exception of the calculation engine."""


class EngineFailure(Exception):
    """The engine could not load or calculate a workbook.

    The message is a clause that gives the reason, such as "it takes over 15 seconds".
    """
