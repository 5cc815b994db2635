"""Readers that turn files into instances and gold keys."""
