"""Slow calls as durable jobs, and the workers that run them."""
