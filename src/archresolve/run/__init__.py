"""`archresolve run`: a command's environment, its compiler calls, and its summary."""
