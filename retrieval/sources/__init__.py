"""One module for each service: it builds the requests, and turns the replies into records."""
