"""Which names are public. The API reference and the pinned surface both follow this."""

# Names with no underscore that are no promise, by module or class. `()` is the constructor.
NOT_PUBLIC = {
    "foundry_sdk_runtime.context_vars": "absent",
    "foundry_sdk_runtime.errors": "name_of",
    "foundry_sdk_runtime.markings": "absent",
    "foundry_sdk_runtime.properties.property_types": "absent",
    "foundry_sdk_runtime.vectors": "absent",
    "functions.sources": "absent",
    "functions.testing": """
        Batch BuiltEdits FoundryClient InvalidValue Media ObjectType Project Reader Seed
    """,
    "Change": "() far_end is_link target without",
    "Conflict": "about moved",
    "Difference": "shortened",
    "Edited": "()",
    "Entry": "receipt summary",
    "EntrySummary": "()",
    "Exported": "()",
    "FileChanges": "()",
    "FileDiff": "()",
    "FileProblem": "()",
    "FoundryClient": "on",
    "Grouped": "backend groupings run_query type where",
    "Media": "() file parse source",
    "ObjectSet": "()",
    "OntologyError": "after_printing blaming message parameters",
    "Passage": "()",
    "Plan": """
        () automatic concealed has_outdated_diffs joined own_warnings reads receipt revealed uploads
        version with_diffs
    """,
    "Project": """
        () approver batch_runner catalog folder forecast_undo import_operation index_files
        left_out_by log may_undo obstacle_to_approval open_export open_log page_of_changes
        preview_operation refresher rules run runtime sample_batch store submit sync_status
        type_schema write_export
    """,
    "Receipt": "()",
    "Resolver": "for_one_call",
    "Reply": "()",
    "Tool": "()",
}


def public(names, *owners):
    """Return the names that are public on all of these modules or classes, sorted."""
    hidden = " ".join(NOT_PUBLIC.get(each, "") for each in owners).split()
    return sorted({name for name in names if not name.startswith("_") and name not in hidden})
