"""How the registry is served: settings, accounts, jobs, operations, the web and the command."""
