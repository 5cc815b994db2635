"""A reader for each format that inventories are published or kept in."""
