"""Checks shapes and charts, which all three formats have."""

from functions.documents.drawing.checking.charts import check_charts, check_embedded_workbooks
from functions.documents.drawing.checking.shapes import check_shapes

CHECKS = (check_shapes, check_charts, check_embedded_workbooks)
