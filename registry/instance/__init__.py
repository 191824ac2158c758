"""Looking after an instance: its data folder, backups, health and example."""
