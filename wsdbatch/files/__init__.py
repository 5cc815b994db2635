"""Reading and writing users' files, whatever they hold."""
