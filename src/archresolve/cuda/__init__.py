"""NVIDIA GPUs: the cards, what the toolkit can build, and the targets that join them."""
