"""What users' code holds: the client, object sets, objects and the edits container."""
