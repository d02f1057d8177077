"""Printable exercises and their keys.

`sets` draws variants of a document, `compose` turns exercises into booklets, and `saving` writes
them. Nothing is imported here, since every launch reads `options` and needs none of the rest.
"""
