"""Graphs over synsets: their edges, and Personalised PageRank on them."""
