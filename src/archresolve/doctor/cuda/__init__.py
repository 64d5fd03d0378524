"""The checks of NVIDIA's driver and toolkits."""
