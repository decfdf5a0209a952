"""The three-way merge of paragraphs, which Word and DrawingML share."""
