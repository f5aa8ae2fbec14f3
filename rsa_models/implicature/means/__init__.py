"""The implicature model for a paper's means, where the trials are not to be had."""
