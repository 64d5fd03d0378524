"""Explaining the output of a failed build or program, for the machine that it is about."""
