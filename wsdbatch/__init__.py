"""A batch service for word sense disambiguation research."""

__version__ = "0.1.0"
