"""Running a command on the researcher's machine and reporting it. Only the `run` command executes anything."""
