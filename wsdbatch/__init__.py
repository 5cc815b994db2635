"""A batch service for word sense disambiguation research."""

__version__ = "0.3.0"
