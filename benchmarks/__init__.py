"""Benchmarks and the fault suite. Run each as `python -m benchmarks.NAME`."""
