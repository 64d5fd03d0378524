"""Seeing and rewriting every compiler call of a command, for `archresolve run` on Linux."""
