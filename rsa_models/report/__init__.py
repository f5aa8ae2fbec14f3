"""Turns tables and figures into pages. It estimates nothing."""
