"""What every layer uses: notes, and the one module that runs programs and reads files."""
