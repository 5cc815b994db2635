"""Readers of untagged text, from which spaces and thesauri are built."""
