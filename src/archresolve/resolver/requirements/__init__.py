"""The `requires` setting: components, versions and headers that a build needs."""
