"""Reference games, written with `Model`."""
