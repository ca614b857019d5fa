"""Choose, shield and embed the support headers."""
