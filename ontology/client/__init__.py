"""The client that users' code calls: `client.ontology`, object sets and the edits container."""
