"""What a request may hold, shared by the Python API and the JSON API."""
