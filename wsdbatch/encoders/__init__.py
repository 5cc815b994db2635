"""Frozen text encoders: a vector for a word in its context, or for a whole text."""
