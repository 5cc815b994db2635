"""A job as its user sees it: submitting, following and steering it."""
