"""Worksheets on screen and as PDF."""
