"""A measured network made ready to show: its plots, and typeset text. plotting.py is the way in for plots."""
