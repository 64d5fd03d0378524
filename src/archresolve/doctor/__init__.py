"""One module per group of checks that `doctor` makes."""
