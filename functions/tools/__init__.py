"""A project's tools for an agent. They depend on no agent framework."""

from functions.tools.definition import ToolOptions
from functions.tools.replies import Reply
from functions.tools.toolbox import Tool

__all__ = ["Reply", "Tool", "ToolOptions"]
