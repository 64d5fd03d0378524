"""NVIDIA GPUs: which cards there are, what the toolkit can build, and the targets that join them."""
