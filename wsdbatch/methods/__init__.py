"""Disambiguation methods, found by the `wsdbatch.methods` entry point."""
