"""English, which has a tagger, a morphology and rules for expressions of its own."""
