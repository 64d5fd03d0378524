"""The flags that name HIP's architectures."""
