"""ontofn's own records: history, proposals, batches and tokens."""
