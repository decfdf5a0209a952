"""The three tools that every project gives an agent, unless it defines its own."""

from functions.code_executor.tools import (
    execute_code,
    execute_code_with_edits,
    get_code_executor_docs,
)

__all__ = ["execute_code", "execute_code_with_edits", "get_code_executor_docs"]
