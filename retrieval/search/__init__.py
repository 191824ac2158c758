"""Finding works: by query over several sources, by identifier, and along citations."""
