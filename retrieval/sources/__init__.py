"""One module a service: each builds its requests and turns the replies into records."""
