"""Scoring by the SENSEVAL rules."""
