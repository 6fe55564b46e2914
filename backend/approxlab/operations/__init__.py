"""One module for each thing that a user can ask for: from a request, through the model, to a reply."""
