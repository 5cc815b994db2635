"""Jobs: planning, leasing and doing chunks of work."""
