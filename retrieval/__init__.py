"""What the world says: scholarly sources, and references judged against them. Knows nothing of projects."""
