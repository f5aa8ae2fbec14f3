import numpy as np
import pandas as pd
import pytest
from enumeration import compute_common_ground_belief

from rsa_models import InputError
from rsa_models.arrays import NUMPY
from rsa_models.common_ground import listener
from rsa_models.common_ground.displays import MAX_CELLS, MAX_DISPLAYS, Display
from rsa_models.common_ground.listener import Listener

ADJECTIVES_BY_FEATURE = [["red", "blue"], ["big", "small"], ["dotted", "plain"]]
CELL_POSITIONS = np.array([[0, 1, 0, 1], [0, 0, 1, 1]]).T
THREE_STARS = [("the star", ["red star", "blue star", "green star", "red circle"])]


def draw_displays(rng, feature_count, cell_count, display_count):
    displays = []
    for _ in range(display_count):
        cells = [
            [*map(rng.choice, ADJECTIVES_BY_FEATURE[:feature_count]), rng.choice(["star", "star", "circle"])]
            for _ in range(cell_count)
        ]
        *adjectives, noun = cells[rng.integers(1, cell_count)]
        mentioned = [adjective for adjective in adjectives if rng.random() < 0.5]
        displays.append((" ".join(["the", *mentioned, noun]), [" ".join(cell) for cell in cells]))
    return displays


def read_displays_by_item(real_data_directory):
    items = pd.read_csv(real_data_directory / "blind-spot/items.csv")
    return {item: [(row[2], row[3:]) for row in rows.to_numpy()] for item, rows in items.groupby("item")}


@pytest.mark.parametrize("seed", range(33))
def test_listener_matches_enumeration_on_a_random_design(seed):
    rng = np.random.default_rng(seed)
    feature_count = 3 if seed >= 30 else 1 + seed % 2
    cell_count = rng.choice([3, 4, 6] if feature_count < 3 else [4])
    displays = draw_displays(rng, feature_count, cell_count, display_count=rng.integers(1, 6 - feature_count))
    betas = rng.uniform(0.6, 4 if feature_count < 3 else 1.5, (feature_count, 2))
    uncooperativeness = rng.uniform(0.01, 0.99)
    belief = listener(displays, {str(index): beta for index, beta in enumerate(betas)}, uncooperativeness)
    blind_spot, referents = compute_common_ground_belief(displays, betas, uncooperativeness)
    tolerance = 1e-7 if feature_count < 3 else 1e-4
    assert belief.blind_spot == pytest.approx(blind_spot, abs=tolerance)
    assert belief.referents == pytest.approx(referents, abs=tolerance)


def test_items_that_share_a_basis_match_enumeration():
    rng = np.random.default_rng(0)
    items = [draw_displays(rng, feature_count=2, cell_count=4, display_count=2) for _ in range(8)]
    betas = rng.uniform(0.6, 4, (2, 2))
    model = Listener([[Display.parse(*display) for display in item] for item in items], np.eye(12))
    weight_index = model.build_weight_index(np.zeros(len(items), int))
    posterior = model.compute_posterior(NUMPY, betas[..., None], np.array([0.2]), np.arange(len(items)), weight_index)
    for item, actual in zip(items, posterior.T, strict=True):
        assert actual == pytest.approx(np.vstack(compute_common_ground_belief(item, betas, 0.2)).ravel(), abs=1e-7)


def test_listener_matches_reference_predictions(real_data_directory):
    displays_by_item = read_displays_by_item(real_data_directory)
    reference = pd.read_csv(real_data_directory / "blind-spot/predictions.csv")
    parameters = {"full": ((0.39, 0.32), 0.055), "lesioned": ((10, 1), 0.99)}
    for variant, method, item, *expected in reference.to_numpy():
        belief = listener(
            displays_by_item[item], *parameters[variant], method="grid" if method == "authors" else method
        )
        positions = np.vstack([belief.blind_spot, belief.referents]) @ CELL_POSITIONS
        actual = np.concatenate([positions.ravel(), belief.redundancy])
        if method == "authors":  # These are Monte Carlo estimates.
            assert actual[:6] == pytest.approx(expected[:6], abs=0.05)
        else:
            assert actual == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("beta", "uncooperativeness", "expected_blind_spot", "expected_referents"),
    [((0.39, 0.32), 0.99, 0.566, 0.993), ((10, 1), 0.055, 0.893, 0.992), ((0.39, 0.32), 0.055, 0.932, 0.994)],
)
def test_listener_matches_reference_correlations(
    real_data_directory, beta, uncooperativeness, expected_blind_spot, expected_referents
):
    responses = pd.read_csv(real_data_directory / "blind-spot/responses.csv")
    means = responses.groupby("Trial")[["cg_x", "cg_y", "lref_x", "lref_y", "rref_x", "rref_y"]].mean().to_numpy()
    items = read_displays_by_item(real_data_directory).values()
    beliefs = [listener(displays, beta, uncooperativeness) for displays in items]
    blind_spots = np.ravel([belief.blind_spot @ CELL_POSITIONS for belief in beliefs])
    referents = np.ravel([belief.referents @ CELL_POSITIONS for belief in beliefs])
    assert np.corrcoef(blind_spots, means[:, :2].ravel())[0, 1] == pytest.approx(expected_blind_spot, abs=5e-4)
    assert np.corrcoef(referents, means[:, 2:].ravel())[0, 1] == pytest.approx(expected_referents, abs=5e-4)


@pytest.mark.parametrize(
    ("seed", "cell_count", "display_count"), [*((seed, 9, 5) for seed in range(10)), (0, MAX_CELLS, MAX_DISPLAYS)]
)
def test_permuting_the_cells_permutes_the_beliefs(seed, cell_count, display_count):
    rng = np.random.default_rng(seed)
    displays = draw_displays(rng, 1, cell_count, display_count)
    order = rng.permutation(cell_count)
    belief = listener(displays)
    permuted_belief = listener([(utterance, np.array(cells)[order]) for utterance, cells in displays[::-1]])
    assert permuted_belief.blind_spot == pytest.approx(belief.blind_spot[order])
    assert permuted_belief.referents == pytest.approx(belief.referents[::-1, order])
    assert belief.referents.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    ("displays", "options", "message"),
    [
        ([("the green star", ["red star", "blue star"])], {}, "describes none"),
        (THREE_STARS, {"uncooperativeness": 0}, "uncooperativeness=0 never says"),
        (THREE_STARS, {"uncooperativeness": 1.2}, r"uncooperativeness must be in \[0, 1\], got 1.2"),
        (THREE_STARS, {"redundancy": (1, 0)}, "redundancy must be in .*, got 0"),
        (THREE_STARS, {"method": "sampled"}, "method must be 'exact' or 'grid', got 'sampled'"),
    ],
)
def test_errors_name_the_argument_and_its_value(displays, options, message):
    with pytest.raises(InputError, match=message):
        listener(displays, **options)
