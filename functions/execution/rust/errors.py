"""The errors for Rust code that cannot be run. Code that runs and fails gives a result instead."""

from ontology.errors import OntologyError, SandboxError

Sandbox = SandboxError


class InvalidCode(OntologyError):
    """The code is too long, or does not define `run`."""


class CompileError(OntologyError):
    """rustc refused the code."""

    def __init__(self, diagnostics: str) -> None:
        super().__init__(f"The code does not compile.\n{diagnostics}")
        self.diagnostics = diagnostics
        """The compiler's messages."""


class DependencyNotFound(OntologyError):
    """Rust, a linker or serde_json is missing, or the code uses another crate."""
