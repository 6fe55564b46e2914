"""Numbers as text, charts and typesetting."""
