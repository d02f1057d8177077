"""Setting the files beside each other and beside the class list, to make the register."""
