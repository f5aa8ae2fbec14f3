"""The plain script: every variant in turn, in PyMC with nutpie, and then PSIS-LOO with refits for a high Pareto k.

It has PyMC's default chains. It doubles their draws until the package's diagnostics pass, or takes smaller steps
after a divergence.
"""

import os
import pickle
import sys
from pathlib import Path

import arviz as az
import numpy as np
import nutpie
import pandas as pd
import xarray as xr
from scipy.special import logsumexp

from benchmarks.peers.plain_pymc import build_model
from rsa_models.inference.diagnostics import diagnose_draws
from rsa_models.inference.loo import MAX_SCORED_DRAWS, partition_high_k_trials
from rsa_models.model.draws import Draws

OPTIONS = {"seed": 1, "progress_bar": False, "save_warmup": False}
CHAIN_COUNT = max(2, min(4, os.cpu_count() or 1))
MAX_DRAWS = 32_000


def sample_until_trusted(compiled: object) -> tuple[xr.DataTree, bool]:
    draw_count, target_accepts = 1000, [0.8, 0.95, 0.99]
    while True:
        trace = nutpie.sample(
            compiled, chains=CHAIN_COUNT, draws=draw_count, target_accept=target_accepts[0], **OPTIONS
        )
        posterior, stats = trace.posterior, {"diverging": trace.sample_stats["diverging"].to_numpy()}
        participants = [posterior[name] for name in posterior.data_vars if name not in ("population", "pointwise")]
        diagnostics = diagnose_draws(Draws(posterior["population"].to_numpy(), np.stack(participants, axis=2), stats))
        if diagnostics.divergences and len(target_accepts) > 1:
            target_accepts.pop(0)
        elif diagnostics.trusted or diagnostics.divergences or draw_count == MAX_DRAWS:
            return trace, diagnostics.trusted
        else:
            draw_count *= 2


def fit_variant(job: dict, directory: Path) -> dict:
    compiled = nutpie.compile_pymc_model(build_model(job))
    trace, is_trusted = sample_until_trusted(compiled)
    draw_count = trace.posterior.sizes["draw"]
    trace = trace.isel(
        draw=slice(None, None, max(1, CHAIN_COUNT * draw_count // MAX_SCORED_DRAWS)), missing_dims="ignore"
    )
    trace["log_likelihood"] = trace.posterior.to_dataset()[["pointwise"]]
    trace["posterior"] = trace.posterior.to_dataset().drop_vars("pointwise")
    loo = az.loo(trace, pointwise=True, reff=1.0)
    elpd = loo.elpd_i.to_numpy()
    for fold in partition_high_k_trials(loo.pareto_k.to_numpy(), job["participant_index"]):
        without_fold = compiled.with_data(weights=1.0 - np.isin(range(len(elpd)), fold))
        refit = nutpie.sample(without_fold, chains=2, draws=250, tune=200, **OPTIONS)
        elpd[fold] = logsumexp(refit.posterior["pointwise"].to_numpy()[..., fold], axis=(0, 1)) - np.log(500)
    trace.posterior.to_dataset().to_netcdf(directory / "plain.nc", engine="h5netcdf")
    names = {"data": "filtered" if job["filtered"] else "all", "variant": job["variant"]}
    return names | {"plain_elpd": elpd.sum(), "plain_trusted": is_trusted, "plain_draws": draw_count}


def main(directory: Path, only_compiles: bool) -> None:
    jobs = pickle.loads((directory / "jobs.pickle").read_bytes())
    if only_compiles:
        for job in jobs:
            nutpie.compile_pymc_model(build_model(job))
    else:
        pd.DataFrame([fit_variant(job, directory) for job in jobs]).to_csv(directory / "plain.csv", index=False)


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--compile" in sys.argv)
