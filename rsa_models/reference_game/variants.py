"""The variants of a reference game."""

from functools import partial

from rsa_models.model.variant import Variant
from rsa_models.reference_game.listener import predict, predict_without_salience

VARIANTS = {
    "full": Variant("participants reason one step about each other", predict),
    "literal": Variant("participants use only what the words mean", partial(predict, depth=0)),
    "depth_2": Variant("participants reason two steps about each other", partial(predict, depth=2)),
    "no_salience": Variant("listeners reason one step, and ignore the objects' salience", predict_without_salience),
    "pooled": Variant("everybody reasons one step, with the same parameters", predict, pooled=True),
    "mixture": Variant("participants differ in how many steps they reason", predict, mixed_with=("literal", "depth_2")),
}
