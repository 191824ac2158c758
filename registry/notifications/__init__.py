"""Sending news to a project's members, by e-mail and webhook."""
