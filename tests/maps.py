"""A map that is small enough to follow by hand."""

import nnsim

CHAIN = [[0, 0], [3, 1], [4, 4], [6, 0]]


def by_hand(inputs=((2, 1), (5, 3), (0, 2)), weights=CHAIN, rows=1, **settings):
    usual = {"radius": 1, "neighbourhood": "box", "shrinks": False, "learning_rate": 0.5}
    usual |= {"schedule": "constant", "order": "fixed"}
    columns = len(weights) // rows
    return nnsim.self_organising_map(rows, columns, inputs, weights=weights, **usual | settings)
