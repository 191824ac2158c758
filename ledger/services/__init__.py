"""The only writers of the ledger. Each takes an Actor, owns its transaction, and appends to the chain."""
