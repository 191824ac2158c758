"""A stand-in for the scholarly sources: an in-memory corpus, an HTTP server and one module for each service."""
