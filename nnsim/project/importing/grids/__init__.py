"""From rows of text to columns of cells: where the table is, and what its cells mean."""
