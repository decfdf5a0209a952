"""The three-way merge of Word documents."""
