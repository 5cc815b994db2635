"""What lives on this machine: downloads and the private services."""
