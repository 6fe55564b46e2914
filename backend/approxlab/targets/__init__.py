"""What gets approximated: curves, fields and data. target.py is their one interface, and build.py makes them."""
