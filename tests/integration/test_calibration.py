import pandas as pd
from support import make_study, simulate_dataset

from rsa_models import registry
from rsa_models.responses.bets import BetResponse
from rsa_models.validation import calibration


def test_calibration_passes_and_a_planted_bug_fails_it(monkeypatch):
    study = make_study("implicature", sampler={"chains": 2, "draws": 300, "target_accept": 0.85})
    model_spec = registry.build_model(study, simulate_dataset("implicature", 20), "full")

    def find_failing_quantities():
        ranks = pd.concat(calibration.simulate_and_rank(model_spec, index, cores=2) for index in range(30))
        bands = calibration.tabulate_rank_bands(ranks)
        return set(bands.loc[~bands["inside"], "quantity"])

    assert not find_failing_quantities()
    compute_log_likelihood = BetResponse.compute_log_likelihood

    def compute_with_doubled_precision(self, xp, observed, prediction, arguments):
        return compute_log_likelihood(
            self, xp, observed, prediction, arguments | {"precision": 2 * arguments["precision"]}
        )

    monkeypatch.setattr(BetResponse, "compute_log_likelihood", compute_with_doubled_precision)
    assert "log precision" in find_failing_quantities()
