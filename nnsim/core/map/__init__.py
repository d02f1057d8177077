"""Competitive learning and self-organising maps: the nearest unit wins, and moves closer."""
