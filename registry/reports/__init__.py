"""Results, written out for readers and for other programs."""
