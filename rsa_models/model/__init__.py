"""The family interface, parameters, variants, the population model and the PyMC builder."""
