"""A network that was made elsewhere, as one of ours. Nothing in a file is executed, and no other file is opened."""
