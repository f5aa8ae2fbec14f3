"""Formulas."""

import pytest
from input_samples import SAMPLE
from support import simulate_dataset

from rsa_models import clean
from rsa_models.config.formulas import get_formula_columns
from rsa_models.model.effects import Effect


@pytest.mark.parametrize(
    ("formula", "contrasts"), [("~ scale(age)", 1), ("~ I(access == 3)", 3), ("~ age + C(age_group)", 2)]
)
def test_formulas_give_contrasts_between_real_settings(formula, contrasts):
    table = simulate_dataset("implicature", 12).trials
    number = table["participant"].str[-2:].astype(int)
    settings = {"effects": {"alpha": formula}}
    data = clean(table.assign(age=20 + number, age_group=number % 2), "implicature", **settings).data
    units = data.trials.drop_duplicates(["participant", *get_formula_columns(settings["effects"])])
    actual = Effect.build("alpha", formula, units).contrasts
    assert len(actual) == contrasts
    assert any((low != high).any() for low, high in actual.values())


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("Age Group", "~ `Age Group`"),
        ("Age Group", "~ C(`Age Group`)"),
        ("age.group", "~ age.group"),
        ("age.group", "~ C(age.group)"),
        ("row", "~ row"),
    ],
)
def test_any_column_name_works_in_a_formula(name, formula):
    trials = clean(SAMPLE.assign(**{name: [0, 1, 1, 0, 0]}), "implicature", effects={"alpha": formula}).data.trials
    effect = Effect.build("alpha", formula, trials)
    assert effect.matrix[:, 0] == pytest.approx([-0.4, 0.6, 0.6, -0.4, -0.4])
    assert list(effect.contrasts) == [f"{name}: 1 − 0"]
    assert list(trials["row"]) == [1, 2, 3, 4, 5]
