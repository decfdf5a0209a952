"""What users' code holds: `client.ontology`, object sets, objects and the edits container."""
