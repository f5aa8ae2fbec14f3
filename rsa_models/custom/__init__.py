"""The engine that turns a user's `Model` into a model family."""
