"""The report's figures of each display, with its observed and predicted choices."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rsa_models.content import ReportPart
from rsa_models.custom.design import Design
from rsa_models.custom.questions import ResponseTrials, list_response_trials
from rsa_models.dataset import Dataset
from rsa_models.model.family import Posterior
from rsa_models.plotting import BLUE, GREY, create_figure, truncate_label

PREDICTION_DRAW_COUNT = 200
MAX_PANELS = 24
MAX_PANELS_ACROSS = 4
MAX_FEATURE_LINES = 4
GIVEN_COLUMNS = {"listener": "utterance", "speaker": "object"}


def _tabulate_choices(response_trials: ResponseTrials, predictions: np.ndarray) -> pd.DataFrame:
    """Return a row for each item, given word or object, and option. `predictions` is draw × option × trial."""
    task, observed, tables = str(response_trials.spec.when["task"]), response_trials.encode_responses(), []
    for (item, given), positions in response_trials.trials.groupby(["item", GIVEN_COLUMNS[task]]).indices.items():
        means = predictions[..., positions].mean(axis=-1)
        lower, upper = np.quantile(means, [0.025, 0.975], axis=0)
        labels = {
            "task": task,
            "item": item,
            "given": given,
            "option": response_trials.question.options[:, positions[0]],
        }
        shares = {"observed": observed[:, positions].mean(axis=-1), "predicted": means.mean(axis=0)}
        tables.append(pd.DataFrame({**labels, "trials": len(positions), **shares, "lower": lower, "upper": upper}))
    return pd.concat(tables, ignore_index=True).query("option != ''")


def _draw_objects(axis: Axes, objects: pd.DataFrame, positions: np.ndarray, height: float, target: str = "") -> None:
    """Draw each object as a box that lists its features. The target has a heavy border."""
    for x, (name, features) in zip(positions, objects[["object", "features"]].to_numpy(), strict=True):
        lines = [truncate_label(word, 9) for word in features.split()] or ["(plain)"]
        text = "\n".join(lines if len(lines) <= MAX_FEATURE_LINES else [*lines[: MAX_FEATURE_LINES - 1], "…"])
        box = {
            "boxstyle": "round",
            "facecolor": "white",
            "edgecolor": "black" if name == target else GREY,
            "lw": 1.6 if name == target else 0.6,
        }
        axis.text(x, height, text, ha="center", va="bottom", fontsize=min(6, 20 / len(objects)), bbox=box)


def _plot_choices(choices: pd.DataFrame, items: pd.DataFrame) -> Figure:
    panels = list(choices.groupby(["item", "given"], sort=False))
    column_count = min(len(panels), MAX_PANELS_ACROSS)
    row_count = int(np.ceil(len(panels) / column_count))
    figure, axes = create_figure(
        row_count, column_count, 2 * row_count + 0.3, max(3.6, 1.75 * column_count), sharey=True
    )
    for axis in axes.flat[len(panels) :]:
        axis.remove()
    for axis, ((item, given), rows) in zip(axes.flat, panels, strict=False):
        x, objects, is_listener = np.arange(len(rows)), items[items["item"] == item], rows["task"].iloc[0] == "listener"
        axis.bar(x, rows["observed"], 0.6, color="#D9D9D9", label="observed")
        axis.vlines(x, rows["lower"], rows["upper"], color=BLUE)
        axis.plot(x, rows["predicted"], "o", color=BLUE, ms=3, label="predicted, 95%")
        object_positions = (np.arange(len(objects)) + 0.5) * len(rows) / len(objects) - 0.5
        _draw_objects(axis, objects, object_positions, 1.1, "" if is_listener else given)
        title = f"hears “{truncate_label(given, 16)}”" if is_listener else f"means {truncate_label(given, 16)}"
        axis.set_title(f"{truncate_label(item, 22)}\n{title}, n = {rows['trials'].iloc[0]}", fontsize=7.5)
        axis.set_xticks(
            x, [truncate_label(label, 12) for label in rows["option"]], fontsize=6.5, rotation=30, ha="right"
        )
        axis.set(xlim=(-0.5, len(rows) - 0.5), ylim=(0, 1.65), yticks=[0, 0.5, 1])
        axis.spines["left"].set_bounds(0, 1)
    figure.supylabel("share of choices", fontsize=8.5)
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def analyse_study(design: Design, data: Dataset, fit: Posterior | None) -> ReportPart:
    """Return a figure for each task, and the table `choices`, from the fit of the full variant."""
    part = ReportPart(data.simulated, "checks")
    if fit is None:
        return part
    part.add_heading("The displays, under 'full'")
    predictions = zip(*fit.iter_predictions(PREDICTION_DRAW_COUNT), strict=True)
    tables = [
        _tabulate_choices(response_trials, np.array(draws))
        for response_trials, draws in zip(list_response_trials(design, data.trials), predictions, strict=True)
    ]
    for choices in tables:
        task, panel_index = choices["task"].iloc[0], choices.groupby(["item", "given"], sort=False).ngroup()
        caption = f"Each display's objects, and the {task}s' choices beside the prediction before lapses."
        if panel_index.max() >= MAX_PANELS:
            caption += f" These are the {MAX_PANELS} with most trials, of {panel_index.max() + 1}."
        shown_panels = choices["trials"].groupby(panel_index).first().nlargest(MAX_PANELS).index
        figure = _plot_choices(choices[panel_index.isin(shown_panels)], data.items)
        part.add_figure(f"displays_{task}", figure, caption, "" if fit.trusted else "Untrusted fit")
    part.add_table("choices", pd.concat(tables).assign(trusted=fit.trusted), "Every display's choices.", collapsed=True)
    return part
