"""The tree that a formula is: `reading` makes it, `rigorous` computes with it, and `render.py` writes it out."""
