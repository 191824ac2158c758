"""The `research-registry` command."""
