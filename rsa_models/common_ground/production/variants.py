"""The variants of the speaker. Each function maps the features' redundancies to those that the speaker uses."""

from collections.abc import Sequence

from rsa_models.arrays import Array
from rsa_models.model.variant import Variant


def get_own_rates(rates: Sequence[Array]) -> Sequence[Array]:
    return rates


def repeat_first_rate(rates: Sequence[Array]) -> Sequence[Array]:
    return [rates[0]] * len(rates)


VARIANTS = {
    "full": Variant("each speaker adds each kind of adjective at a rate of their own", get_own_rates),
    "same_redundancy": Variant("a speaker adds every kind of adjective at the first feature's rate", repeat_first_rate),
    "pooled": Variant("all speakers are alike", get_own_rates, pooled=True),
}
