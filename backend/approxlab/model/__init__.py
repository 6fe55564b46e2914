"""The network and its activations: plain objects that know nothing of JSON."""
