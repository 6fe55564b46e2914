"""The requests and replies, shared by the Python API and the JSON API."""
