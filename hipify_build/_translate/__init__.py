"""Translation of one file: bytes in, bytes and findings out. Nothing here touches the user's files."""
