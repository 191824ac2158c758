"""What all three floors use: errors, translatable messages, progress and the version."""
