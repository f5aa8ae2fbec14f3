"""Validation of response tables, and the accounting of every excluded row."""
