"""Comparison of fits, predictive checks and prior sensitivity, computed with ArviZ."""
