"""The Help menu and the manual's window."""
