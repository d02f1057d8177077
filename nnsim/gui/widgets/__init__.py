"""Controls, tables and plots that any bench can use."""
