"""The stage that decides which fits to run, once the trials are known."""

import json
from pathlib import Path

from rsa_models import registry
from rsa_models.dataset import Dataset
from rsa_models.exceptions import InputError
from rsa_models.model.family import FULL_VARIANT
from rsa_models.model.variant import Variant
from rsa_models.pipeline.job import Job
from rsa_models.schedule import select_distinct_variants


def schedule_fits(job: Job) -> None:
    """Write the variants to fit for each data set, the reasons for skipping others, and each variant's priority."""
    fits, skipped = {}, []
    for data in map(Dataset.load, job.input.data):
        if data.trials.empty:
            continue
        try:
            fits[data.name], reasons = select_distinct_variants(job.study, data)
        except InputError as error:
            if not data.filtered:
                raise
            skipped.append(f"No variant is fitted to the filtered trials: {error}")  # The filter emptied a group.
        else:
            skipped += [f"'{name}' is not fitted to {data.name} trials: {reason}." for name, reason in reasons.items()]
    variants = registry.get_variants(job.study)
    priorities = {name: _estimate_cost(name, variant, job.family.lesion) for name, variant in variants.items()}
    Path(job.output[0]).write_text(json.dumps({"fits": fits, "skipped": skipped, "priorities": priorities}))


def _estimate_cost(name: str, variant: Variant, lesion: str | None) -> int:
    """Rank a variant by its usual sampling time. Short fits run last, to fill the cores while the long ones end."""
    if variant.mixed_with:
        return 4
    if name == FULL_VARIANT:
        return 3
    return 1 if variant.pooled or name == lesion else 2
