"""What comes into a markbook and goes out of it: hand-ins, its file, and other markers' work."""
