"""Rotated and swapped displays."""

import numpy as np
import pytest
from support import simulate_dataset

from rsa_models import InputError, clean


def test_a_pads_range_direction_rotation_and_swap_are_undone():
    data = simulate_dataset("common_ground", 6)
    axes, rng = list(data.trials.columns[2:8]), np.random.default_rng(0)
    points, turns, swapped = (
        data.trials[axes].to_numpy().reshape(-1, 3, 2),
        rng.integers(0, 4, 84),
        rng.random(84) < 0.5,
    )
    shown = []
    for point, turn, swap in zip(points, turns, swapped, strict=True):
        point = point[[0, 2, 1]] if swap else point
        z = (point[:, 0] - 0.5 + 1j * (0.5 - point[:, 1])) * (-1j) ** turn  # clockwise, with y up
        shown.append(np.column_stack([z.real, z.imag]).ravel() * 200)
    table = data.trials.assign(angle=90 * turns, flip=swapped, **dict(zip(axes, np.transpose(shown), strict=True)))
    settings = {"items": data.items, "columns": {"rotation": "angle", "swapped": "flip"}}
    cleaned = clean(table, "common_ground", pad={"range": [-100, 100], "y": "up"}, **settings)
    assert cleaned.data.trials[axes].to_numpy() == pytest.approx(data.trials[axes].to_numpy())
    with pytest.raises(InputError, match=r"pad: \{y: up\}"):
        clean(data.trials.assign(**{a: 1 - data.trials[a] for a in axes[1::2]}), "common_ground", items=data.items)


@pytest.mark.parametrize(("name", "value"), [("rotation", 180), ("swapped", 1)])
def test_an_unmapped_transform_is_refused_unless_it_is_already_undone(name, value):
    data = simulate_dataset("common_ground", 30)
    axes = list(data.trials.columns[2:8])
    is_transformed = np.arange(len(data.trials)) % 3 == 0
    undone = data.trials.assign(**{name: value * is_transformed})
    assert "already undone" in clean(undone, "common_ground", items=data.items).notes[0]
    with pytest.raises(InputError, match=f"remove `{name}` from `columns`"):
        clean(undone, "common_ground", items=data.items, columns={name: name})

    shown = undone.copy()
    positions = undone.loc[is_transformed, axes].to_numpy()
    shown.loc[is_transformed, axes] = 1 - positions if name == "rotation" else positions[:, [0, 1, 4, 5, 2, 3]]
    with pytest.raises(InputError, match=f"map it in `columns` as `{name}`"):
        clean(shown, "common_ground", items=data.items)
    assert len(clean(shown, "common_ground", items=data.items, constants={name: 0}).data.trials) == len(shown)
