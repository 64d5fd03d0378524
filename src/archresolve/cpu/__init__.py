"""The CPU: which features the target machines have, and the flags that turn them on."""
