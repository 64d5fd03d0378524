"""What the tests share: the real tools, stand-in hardware and a way to build projects."""
