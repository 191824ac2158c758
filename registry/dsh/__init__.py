"""DeepSeek Harness: the bundle's JavaScript and skills, what builds it, and the project switch that it obeys."""
