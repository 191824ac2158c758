"""Measurements. Each module runs as `python -m benchmarks.NAME`, and docs/ gives its figures."""
