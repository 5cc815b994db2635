"""From stored runs to findings: comparing, explaining and importing them."""
