"""WordNet 3.0: senses, sense keys, and the way from text to lemmas."""
