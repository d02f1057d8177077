"""The bench for competitive learning and self-organising maps."""
