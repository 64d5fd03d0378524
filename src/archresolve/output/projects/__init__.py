"""The plan as the options of projects that have their own."""
