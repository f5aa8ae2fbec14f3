"""Stan through CmdStanPy, with the compiler's optimisations on and range checks off."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from cmdstanpy import CmdStanModel


def prepare_sampler(data: dict[str, Any], draw_count: int, chain_count: int) -> Callable[[int], np.ndarray]:
    cache_directory = Path(os.environ["BENCHMARK_CACHE"])
    for source_path in Path(__file__).parent.glob("*.stan"):
        shutil.copy2(source_path, cache_directory)
    options = {"stanc_options": {"O1": True}, "cpp_options": {"STAN_NO_RANGE_CHECKS": True}}
    model = CmdStanModel(stan_file=cache_directory / f"{data['model']}.stan", **options)
    # Stan's indices start at 1.
    stan_data = {
        name: value + name.endswith("_index") for name, value in data.items() if isinstance(value, np.ndarray | int)
    }
    stan_data |= {"trial_count": len(data["participant_index"]), "item_count": len(data.get("table", []))}

    def sample_terms(seed: int) -> np.ndarray:
        fit = model.sample(
            stan_data,
            chains=chain_count,
            parallel_chains=os.cpu_count(),
            iter_warmup=400,
            iter_sampling=draw_count,
            seed=seed,
            inits=1,
            show_progress=False,
        )
        return fit.stan_variable("population").reshape(chain_count, draw_count, -1)

    return sample_terms
