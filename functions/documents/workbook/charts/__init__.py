"""The copies that charts keep of the cells that they show."""
