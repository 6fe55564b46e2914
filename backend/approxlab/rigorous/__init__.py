"""What is certain about a formula: its values with their errors, its enclosures on boxes, and its singular points."""
