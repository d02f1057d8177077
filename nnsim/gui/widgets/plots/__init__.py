"""What the pyqtgraph views share."""
