"""Two small language models that run on this machine. No text leaves it."""
