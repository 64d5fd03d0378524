"""The flags that name CUDA's architectures."""
