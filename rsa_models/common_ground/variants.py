"""The variants of the common-ground listener. Each lesion fixes what the listener assumes about the speaker."""

from rsa_models.model.variant import Variant

ALWAYS_REDUNDANT = {"redundancy_mean": 10 / 11, "redundancy_concentration": 11.0}  # Beta(10, 1)

VARIANTS = {
    "full": Variant("listeners infer what the speaker sees from how she speaks"),
    "lesioned": Variant(
        "listeners only deduce from what was named", fixed={"uncooperativeness": 0.99} | ALWAYS_REDUNDANT
    ),
    # Exactly 1: with any redrafting left, a redundancy near 0 would make an adjective informative again.
    "uncooperative": Variant(
        "listeners do not expect the speaker to avoid ambiguity", fixed={"uncooperativeness": 1.0}
    ),
    "always_redundant": Variant("listeners expect an adjective whether or not it helps", fixed=ALWAYS_REDUNDANT),
    "pooled": Variant("everybody has the same beliefs about speakers", pooled=True),
    "mixture": Variant("some people are full listeners and the rest only deduce", mixed_with="lesioned"),
}
