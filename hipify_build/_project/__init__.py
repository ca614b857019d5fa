"""What a project's files are, and which of them an include names. The tree and the driver both ask here."""
