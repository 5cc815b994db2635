"""Thesauri: lists of related words."""
