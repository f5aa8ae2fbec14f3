"""The variants that means can distinguish: those that differ in the listener, not between participants."""

from rsa_models.implicature import variants

VARIANTS = {name: variant for name, variant in variants.VARIANTS.items() if not (variant.pooled or variant.mixed_with)}
