"""Implicature under partial speaker knowledge (Goodman & Stuhlmüller, 2013)."""

from rsa_models.implicature.listener import listener

__all__ = ["listener"]
