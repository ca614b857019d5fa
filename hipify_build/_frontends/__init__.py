"""The front doors. Only they print or exit."""
