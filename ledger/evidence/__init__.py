"""The evidence folder, as a pure function of a project's chain. Exporting builds it, and verifying builds it again."""
