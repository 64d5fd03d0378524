"""Whether a build can work here: one module for each group of checks."""
