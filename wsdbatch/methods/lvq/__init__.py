"""Learning vector quantisation: its features, its input vectors and its training rule."""
