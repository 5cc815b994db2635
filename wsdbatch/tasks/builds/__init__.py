"""Building word spaces and thesauri from a corpus."""
