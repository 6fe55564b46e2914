"""Results made ready to show: plots, small charts, typeset text, and numbers as words."""
