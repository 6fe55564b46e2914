"""Lower bounds: what no single hidden layer of a given width can beat."""
