"""Works out the results of formulas with a calculation engine, and decides which to trust."""
