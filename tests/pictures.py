"""Picture files for tests."""

import numpy as np
from PIL import Image


def put(path, pixels):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.asarray(pixels, dtype=np.uint8)).save(path)


def shapes_folder(folder, each=4, colour=False):
    """Three classes of 8×8 pixels. In colour, the shapes are red on black."""
    for k in range(each):
        at = 1 + k % 6
        for name, place in {"bar": np.s_[at], "dot": np.s_[at, at], "pole": np.s_[:, at]}.items():
            pixels = np.zeros((8, 8, 3) if colour else (8, 8))
            pixels[place] = (255, 0, 0) if colour else 255
            put(folder / name / f"{k + 1}.png", pixels)
    return folder
