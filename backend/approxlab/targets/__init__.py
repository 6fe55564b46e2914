"""What gets approximated: curves, fields and data."""
