"""The numbers and words behind a self-organising map's views."""
