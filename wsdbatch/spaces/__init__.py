"""Word spaces: a vector for each word, from its occurrences in a corpus."""
