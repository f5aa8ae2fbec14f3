"""The common-ground speaker, fitted to what people said."""
