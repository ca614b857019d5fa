"""One run over a tree."""
