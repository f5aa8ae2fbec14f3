"""Joint inference of referent and common ground (Rubio-Fernández & Jara-Ettinger, 2018)."""

from rsa_models.common_ground.listener import Belief, listener

__all__ = ["Belief", "listener"]
