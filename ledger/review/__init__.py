"""Review: our own panel before submission, and the answer to other people's afterwards."""
