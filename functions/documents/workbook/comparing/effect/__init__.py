"""What an edit does to a workbook's results, and the warnings that it calls for."""
