"""Whole experiments described in TOML, with published figures beside measured ones."""
