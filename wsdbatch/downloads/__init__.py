"""Files from the network or a mirror, checked and kept in the cache."""
