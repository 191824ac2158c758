"""Who may come in: users, tokens, sign-in and membership."""
