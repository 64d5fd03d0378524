"""The rules for compile flags. Pure: flags in, edits and findings out."""
