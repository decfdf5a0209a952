"""Changes a workbook's cells, and keeps right all that depends on them."""
