"""The implicature model in a few sentences, for the report's methods."""

from rsa_models.dataset import Dataset
from rsa_models.implicature.schema import ImplicatureStudy
from rsa_models.implicature.trial_design import compute_state_priors


def describe_model(study: ImplicatureStudy, data: Dataset) -> str:
    is_binomial = compute_state_priors(study, data) is None
    prior = "a binomial" if is_binomial else "the measured"
    sentences = [
        f"The listener was that of Goodman and Stuhlmüller (2013), computed exactly, with {prior} prior over states."
    ]
    if "choice" in data.trials:
        sentences.append("Choices were categorical, with a uniform lapse.")
    else:
        step = (
            f"a step of {study.bet_step}" if study.bet_step else "each participant's own step, inferred from their bets"
        )
        sentences.append(f"Bets were Dirichlet-multinomial over 100 units, with a uniform lapse, rounded to {step}.")
    if is_binomial and "prior_0" in data.trials:
        sentences.append("The prior bets were modelled too, in the same way by every variant.")
    if "knowledge" in data.trials and not data.filtered:
        sentences.append("The knowledge bets were modelled too, in the same way by every variant.")
    return " ".join(sentences)
