"""The table of settings, the places where they can be given, and who wins."""
