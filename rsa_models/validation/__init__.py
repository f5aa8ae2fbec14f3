"""The long analyses, each a named target: they refit the model many times, for the user's own design."""
