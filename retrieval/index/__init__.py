"""Every record that the team has fetched or loaded: the source `local`, and the memory behind a work's id."""
