"""Data sets, thesauri, corpora, encoders and inventories, found by name."""
