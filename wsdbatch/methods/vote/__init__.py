"""Related-word voting: finding the related words, and counting their votes."""
