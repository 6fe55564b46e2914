"""The wire format: requests and replies, and their conversion to and from the plain objects that are computed on."""
