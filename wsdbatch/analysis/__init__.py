"""What is done with runs: comparing, explaining, importing, reporting and whole experiments."""
