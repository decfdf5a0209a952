"""Everything that runs inside the sandbox. The host trusts none of it."""
