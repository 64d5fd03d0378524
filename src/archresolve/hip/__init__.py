"""AMD GPUs: cards, gfx targets and the HIP compiler."""
