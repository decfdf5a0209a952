"""The web console: proposals, history and objects, rendered on the server."""
