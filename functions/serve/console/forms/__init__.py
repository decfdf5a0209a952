"""Forms that are made from annotations, to run an action or to edit an object."""
