"""The flags that name a CPU."""
