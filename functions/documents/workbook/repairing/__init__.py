"""Gives back to a workbook that openpyxl saved what openpyxl dropped, for `on_loss = "repair"`."""
