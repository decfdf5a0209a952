// Shows cells and pages in place.
