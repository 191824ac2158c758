"""The filters and tags that the templates use."""
