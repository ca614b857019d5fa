"""Every command that clang is given, whichever front door asks."""
