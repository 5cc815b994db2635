"""Tagged text, in the formats that other tools read."""
