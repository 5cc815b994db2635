"""The table of a paper: systems by data set and part of speech."""
