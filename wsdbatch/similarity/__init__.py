"""Measures of how related two synsets are."""
