"""From text to a tree: tokens, the parser, and the dialects that people paste."""
