"""Reading built files: ELF, PE, fat binaries and offload bundles, and decoding machine code."""
