"""A project's tools for an agent, in no framework's terms."""

from functions.tools.definition import ToolOptions
from functions.tools.replies import Reply
from functions.tools.toolbox import Tool

__all__ = ["Reply", "Tool", "ToolOptions"]
