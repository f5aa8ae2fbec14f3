"""Response models: the distribution of a response, given the prediction of a theory."""
