"""From a folder of pictures, with a subfolder for each class, to Data. It loads Pillow."""
