"""The computing processes, and which request gets them. Nothing here knows HTTP or what is being computed."""
