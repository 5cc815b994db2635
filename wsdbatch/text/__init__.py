"""Languages and running text: tokens, lemmas, and the words to disambiguate."""
