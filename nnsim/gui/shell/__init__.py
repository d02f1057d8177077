"""The main window around a bench: its files, menus, toolbar and help."""
