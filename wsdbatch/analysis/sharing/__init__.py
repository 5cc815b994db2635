"""Jobs as a file, for a colleague to add to their own database."""
