"""The three-way merge of what the formats share: text bodies, tables, pictures and charts."""
