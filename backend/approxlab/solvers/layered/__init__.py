"""Broken lines from two hidden layers of ReLUs.

The first layer's N nodes cut [0, 1] into N cells. Each second-layer node's input P_k can then be any broken line on
those cells, and one node that is always on carries another, P_0:

    f = P_0 + Σ s_k σ(P_k),   s_k = ±1

Wherever P_k crosses zero, f gets a corner: a convex one if s_k = 1, and a concave one if s_k = −1. P_k has corners of
its own at the ends of the cells, but P_0 takes those back. So a node can add one corner in every cell.

A corner's place and size fix P_k at both ends of its cell. A node that rests in every other cell can therefore make
any corners of its sign (packing.py). To work in the next cell too, it must start from the value at which it ended,
which leaves that corner one freedom of its two (sharing.py). weights.py turns either result into the layers.
"""
