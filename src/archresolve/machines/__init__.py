"""The machines that a build is for: this one, or those that files describe."""
