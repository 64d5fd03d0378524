"""Getting a plan into a build."""
