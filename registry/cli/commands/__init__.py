"""One module a command, each with a docstring, `configure(parser)` and `run(options) -> exit code`.

Only the chosen command's module is imported. It imports nothing that needs Django until `start_django` has run.
"""
