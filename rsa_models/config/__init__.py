"""The schema of the config keys that every model family shares, and the YAML loader."""
