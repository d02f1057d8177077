"""What can be measured of a network and its data. These give numbers, and no words."""
