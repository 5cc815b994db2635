"""The LVQ paper's networks, and the input vectors that they share."""
