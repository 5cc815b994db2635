"""PostgreSQL: the tables, and the way into and out of them."""
