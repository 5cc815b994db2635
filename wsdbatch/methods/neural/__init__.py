"""The methods that read text with a frozen transformer."""
