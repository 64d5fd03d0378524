"""Reading built files and judging them against a machine, for `check`."""
