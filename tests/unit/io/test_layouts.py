"""Random studies, written in each supported layout, read back as the same trials.

The layouts that the tutorial has a recipe for are read with that recipe.
"""

import csv
import json
import re

import numpy as np
import pandas as pd
import pytest
import yaml
from support import ROOT

from rsa_models import clean

COLUMNS = ["participant", "word", "access"]


def get_recipe(platform):
    """Return the settings of the tutorial's config under the heading `platform`."""
    tutorial = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    block = re.search(rf"### {platform}.*?```yaml\n(.*?)```", tutorial, re.DOTALL)[1]
    (settings,) = yaml.load(block, yaml.BaseLoader)["studies"].values()
    return settings


def draw_study(rng):
    """Return trials with shuffled conditions, awkward ids, zero bets and, in half the studies, repeats."""
    n_objects = int(rng.integers(2, 13))
    ids = rng.choice(["007", "7", "NA", "Zoë", "Даша", "a b", "R_1x", "12"], rng.integers(2, 7), replace=False)
    conditions = [("some", 1), ("some", n_objects), ("one", 2), ("two", n_objects)] * int(rng.integers(1, 3))
    rows = []
    for participant in ids:
        for index in rng.permutation(len(conditions)):
            word, access = conditions[index]
            bets = [0, 0, *(rng.multinomial(200, rng.dirichlet(np.ones(n_objects - 1))) / 2).tolist()]
            knowledge = int(rng.integers(0, 40)) + 60 * (access == n_objects)
            labels = {"participant": str(participant), "word": word, "access": access}
            rows.append(labels | {f"bet_{state}": bet for state, bet in enumerate(bets)} | {"knowledge": knowledge})
    return pd.DataFrame(rows)


def iter_trials(trials):
    for trial in trials.to_dict("records"):
        yield trial, [value for name, value in trial.items() if name.startswith("bet_")]


def write_delimited(trials, directory, rng):
    delimiter, decimal = [(",", "."), (";", ","), ("\t", ","), ("|", ".")][rng.integers(4)]
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16"])
    renamed = trials.rename(columns=str.title)
    renamed.to_csv(directory / "a.csv", sep=delimiter, decimal=decimal, encoding=encoding)
    return {"responses": "a.csv"}


def write_blank_zeros(trials, directory, rng):
    blanked = trials.assign(**{name: trials[name].where(trials[name] > 0) for name in trials.filter(like="bet_")})
    blanked.to_csv(directory / "a.csv", index=False)
    return {"responses": "a.csv"}


def write_workbook(trials, directory, rng):
    trials.to_excel(directory / "a.xlsx", startrow=int(rng.integers(4)), startcol=int(rng.integers(3)), index=False)
    return {"responses": "a.xlsx"}


def write_parquet(trials, directory, rng):
    trials.to_parquet(directory / "a.parquet")
    return {"responses": "a.parquet"}


def write_r_table(trials, directory, rng):
    numbered = trials.set_axis([str(number + 1) for number in trials.index])
    numbered.to_csv(directory / "a.txt", sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC)
    return {"responses": "a.txt"}


def write_long(trials, directory, rng):
    long = trials.melt([*COLUMNS, "knowledge"], var_name="state", value_name="bet")
    long.assign(state=long["state"].str.removeprefix("bet_")).to_csv(directory / "a.csv", index=False)
    return {"responses": "a.csv"}


def write_joined_psychopy(trials, directory, rng):
    renamed = trials.rename(columns=lambda name: re.sub(r"bet_(\d+)", r"s\1.response", name))
    texts = [
        "\ufeff" + rows[rng.permutation(rows.columns)].to_csv(index=False)
        for _, rows in renamed.groupby("participant", sort=False)
    ]
    (directory / "a.csv").write_text("".join(texts), encoding="utf-8")
    return {"responses": "a.csv", "columns": {"bet_*": "s*.response"}}


def write_gorilla(trials, directory, rng):
    rows = []
    for trial, bets in iter_trials(trials):
        events = [("audio", "AUDIO STARTED"), *((f"b{state}", bet) for state, bet in enumerate(bets))]
        events.append(("slider", trial["knowledge"]))
        rows += [{name: trial[name] for name in COLUMNS} | {"Zone Name": zone, "Response": x} for zone, x in events]
    pd.DataFrame(rows).to_csv(directory / "a.csv", index=False)
    columns = {f"bet_{state}": f"Response where Zone Name = b{state}" for state in range(len(bets))}
    return {"responses": "a.csv", "columns": columns | {"knowledge": "Response where Zone Name = slider"}}


def write_qualtrics(trials, directory, rng):
    rows, lookup = {}, {}
    occurrences = trials.groupby(COLUMNS).cumcount()
    for (trial, bets), occurrence in zip(iter_trials(trials), occurrences, strict=True):
        question = f"{trial['word']}{trial['access']}x{occurrence}"
        lookup[question] = {"word": trial["word"], "access": trial["access"]}
        row = rows.setdefault(trial["participant"], {"ResponseId": trial["participant"]})
        row |= {f"Q{question}_{state + 1}": bet for state, bet in enumerate(bets)}
        row[f"K{question}"] = trial["knowledge"]
    table = pd.DataFrame(rows.values())
    headers = [dict.fromkeys(table, "How many,\nof them?"), {name: json.dumps({"ImportId": name}) for name in table}]
    pd.concat([pd.DataFrame(headers), table]).to_csv(directory / "a.csv", index=False)
    columns = {"participant": "ResponseId", "bet_*": "Q{question}_*", "knowledge": "K{question}"}
    return {"responses": "a.csv", "columns": columns, "lookup": {"question": lookup}}


def write_jspsych(trials, directory, rng):
    (directory / "data").mkdir()
    for number, (participant, rows) in enumerate(trials.groupby("participant")):
        screens = [{"subject_id": participant, "response": json.dumps({"colour": "blue"})}]
        for trial, bets in iter_trials(rows):
            entries = json.dumps({f"Q{state}": str(bet) for state, bet in enumerate(bets)})
            for task, response in [("prior", entries), ("bet", entries), ("knowledge", trial["knowledge"])]:
                labels = {"quantifier": trial["word"], "n_seen": trial["access"]}
                screens.append(labels | {"task": task, "response": response})
        pd.DataFrame(screens).to_csv(directory / f"data/{number}.csv", index=False)
    return get_recipe("jsPsych")


def write_json(trials, directory, rng):
    trials.to_json(directory / "a.json", orient="records", lines=bool(rng.integers(2)))
    return {"responses": "a.json"}


def write_proliferate(trials, directory, rng):
    rows = [
        {"workerid": trial["participant"], "slide_type": "critical", "quantifier": repr(trial["word"])}
        | {"n_seen": trial["access"], "response": repr([str(bet) for bet in bets]), "knows": trial["knowledge"]}
        for trial, bets in iter_trials(trials)
    ]
    pd.DataFrame([rows[0] | {"slide_type": "practice"}, *rows]).to_csv(directory / "some-trials.csv", index=False)
    return get_recipe("proliferate")


def write_magpie(trials, directory, rng):
    rows = [
        {"submission_id": trial["participant"], "quantifier": trial["word"], "n_seen": trial["access"]}
        | {"response": "|".join(map(str, bets)), "knows": trial["knowledge"], "comments": "fine, thanks"}
        for trial, bets in iter_trials(trials)
    ]
    pd.DataFrame(rows).to_csv(directory / "results.csv", index=False)
    return get_recipe("magpie")


def write_pcibex(trials, directory, rng):
    def format_names(*names):
        numbered_names = [f"# {number}. {name}." for number, name in enumerate(names, 1)]
        return ["#", "# Columns below this comment are as follows:", *numbered_names]

    names = ["Results reception time", "PennElementName", "Parameter", "Value"]
    lines = []
    for _, rows in trials.groupby("participant"):
        lines += [*format_names(*names, "Comments"), "1,consent,Click,yes%2C I do,NULL"]
        lines += format_names(*names, "id", "quantifier", "n_seen", "Comments")
        for trial, bets in iter_trials(rows):
            events = ["0,_Trial_,Start", "bet0,First,9", *(f"bet{state},Final,{bet}" for state, bet in enumerate(bets))]
            events.append(f"knows,Choice,{trial['knowledge']}")
            lines += [f"1,{event},{trial['participant']},{trial['word']},{trial['access']},NULL" for event in events]
    (directory / "results.csv").write_text("\n".join(lines), encoding="utf-8")
    recipe = get_recipe("PCIbex")
    template = recipe["columns"]["bet_0"]
    columns = {name: source for name, source in recipe["columns"].items() if not name.startswith("bet_")}
    columns |= {f"bet_{state}": template.replace("bet0", f"bet{state}") for state in range(len(bets))}
    return recipe | {"columns": columns}


WRITERS = [function for name, function in list(globals().items()) if name.startswith("write_")]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("write_layout", WRITERS)
def test_a_random_study_reads_back_unchanged(tmp_path, write_layout, seed):
    rng = np.random.default_rng(seed)
    expected = draw_study(rng)
    settings = {"model": "implicature"} | write_layout(expected, tmp_path, rng)
    actual = clean(tmp_path / settings.pop("responses"), **settings).data.trials[expected.columns]
    order = list(expected.columns)
    pd.testing.assert_frame_equal(
        actual.sort_values(order, ignore_index=True), expected.sort_values(order, ignore_index=True), check_dtype=False
    )
