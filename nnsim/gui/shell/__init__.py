"""The main window round a bench: its files, menus, toolbar and help."""
