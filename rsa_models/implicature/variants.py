"""The variants of the implicature listener. Each function returns a belief, as state × trial."""

from rsa_models.arrays import Array
from rsa_models.implicature.listener import Situation, full
from rsa_models.model.variant import Variant


def predict_modular(trial: Situation) -> Array:
    """L(s | w, N): the listener ignores access."""
    return trial.infer(trial.knowing_speaker)


def predict_literal(trial: Situation) -> Array:
    """Prior × truth, with no speaker."""
    return trial.infer(trial.truth)


def predict_gated(trial: Situation) -> Array:
    """The modular belief at full access; otherwise k · modular + (1 − k) · literal."""
    is_full_access = trial.xp.convert_constant(trial.design.is_full_access)
    gate = trial.xp.maximum(is_full_access, trial.parameter("knowledge"))
    return gate * predict_modular(trial) + (1 - gate) * predict_literal(trial)


def predict_exact_numerals(trial: Situation) -> Array:
    """All belief on the state that a numeral names; the full listener for other words."""
    is_exact_state = trial.xp.convert_constant(trial.design.is_exact_state)
    is_numeral = trial.xp.convert_constant(trial.design.is_numeral)
    return is_exact_state + (1 - is_numeral) * full(trial)


def predict_no_knowledge(trial: Situation) -> Array:
    """The full listener with k = 0."""
    return trial.infer(trial.speaker)


def predict_textbook(trial: Situation) -> Array:
    """The full listener, with a speaker who samples a state from her belief."""
    return trial.infer(trial.mix_with_knowing_speaker(trial.sampling_speaker))


VARIANTS = {
    "full": Variant("listeners reason about what the speaker saw and could have said", full),
    "modular": Variant("listeners ignore access and assume a speaker who knows all", predict_modular),
    "gated": Variant("listeners draw the implicature only if the speaker knows all", predict_gated),
    "literal": Variant("listeners combine their prior with the word's truth, and nothing else", predict_literal),
    "exact_numerals": Variant("a numeral means exactly that number, whatever the access", predict_exact_numerals),
    "no_knowledge": Variant("listeners assume that the speaker knows only what she saw", predict_no_knowledge),
    "textbook": Variant("the speaker guesses a state, then speaks as if she knew it", predict_textbook),
    "pooled": Variant("everybody has the same alpha, base rate and knowledge", full, pooled=True),
    "mixture": Variant("some people are full listeners and the rest are literal", full, mixed_with="literal"),
}
