"""A layered document's keys in a .nnsim file. Each module reads and writes one part of them."""
