"""The only authority on what goes where. It lists folders, and reads no file."""
