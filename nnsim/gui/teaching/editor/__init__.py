"""Making a lab."""
