"""The admin: where people read the ledger, and do what only a person may. Its views call services and hold no rule."""
