"""A manuscript that is a PDF. The line of whatever is read from it is the number of its page."""
