"""Sense inventories: which senses a word has, and how they are named and related."""
