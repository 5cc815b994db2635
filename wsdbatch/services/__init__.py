"""The database, the broker and the workers: finding shared ones, or running private ones."""
