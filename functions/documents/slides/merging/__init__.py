"""The three-way merge of decks."""
