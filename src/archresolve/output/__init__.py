"""One module per output format. None of them touches the world."""
