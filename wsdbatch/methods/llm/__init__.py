"""Asking a chat model: the prompt, the calls, and the reading of its reply."""
