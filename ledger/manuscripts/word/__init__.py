"""Word documents. They have no lines, so a place in one is the number of its paragraph."""
