"""The kinds of response that a `Model` can declare: how each is read, and its distribution."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd

from rsa_models.cleaning.bets import parse_bets
from rsa_models.cleaning.table import InputTable
from rsa_models.cleaning.values import NO_VALUES, YES_VALUES, match_values
from rsa_models.exceptions import InputError
from rsa_models.io.text import normalize_column_name
from rsa_models.model.parameter import Parameter
from rsa_models.model.trial_model import Summary
from rsa_models.responses import rounding
from rsa_models.responses.base import ResponseModel
from rsa_models.responses.bets import BET_TOTAL, BetResponse, round_to_counts
from rsa_models.responses.choice import BernoulliResponse, CategoricalResponse
from rsa_models.responses.estimate import EstimateResponse
from rsa_models.responses.probability_slider import ProbabilitySliderResponse
from rsa_models.responses.slider import BIN_COUNT, convert_to_bins, convert_to_positions

LAPSE = Parameter("lapse", "logit", (0.003, 0.3), (1.3, 20), "probability of a random answer")
MAX_HISTOGRAM_BINS = 21
ROUND_NUMBER_STEP = 5
MIN_SCALE_EVIDENCE = 6  # The number of answers from which their extent shows their scale.


class Question(NamedTuple):
    """One response, on the trials that have it."""

    name: str
    labels: Sequence[str]  # Of the dimension `over`, or just `name` if there is none.
    options: np.ndarray  # Label × trial: what each trial calls each label, or "" where it is absent.
    participant_index: np.ndarray


@dataclass(frozen=True)
class ResponseSpec(ABC):
    """A kind of response. The defaults suit one numeric column, so a subclass may need only `build_distribution`.

    Parameters
    ----------
    prediction : str
        A key of the dict that `predict` returns.
    over : str, optional
        The dimension that the prediction is a distribution over. Each of its other dimensions is a column.
    lapse : bool
        Whether participants sometimes answer at random.
    when : mapping of str to str
        The values of other columns on the rows that have this response, such as `{"task": "listener"}`.
    table : str
        The name in the study's `tables` of the file that has this response. By default, `responses`.
    range : (float, float)
        The ends of a slider, or of another numeric response.
    """

    prediction: str
    over: str | None = None
    _: KW_ONLY
    lapse: bool = True
    when: Mapping[str, object] = field(default_factory=dict)
    table: str = ""
    range: tuple[float, float] = (0, 1)

    parameters: ClassVar[Sequence[Parameter]] = ()  # The distribution's arguments, apart from the lapse.
    description: ClassVar[str] = "followed a response model of our own"  # Completes "The response …".
    has_options: ClassVar[bool] = False  # Whether the prediction must be a distribution over `over`.
    is_label: ClassVar[bool] = False  # Whether the response is a label of `over`.

    def __post_init__(self) -> None:
        if self.has_options and not self.over:
            raise InputError(f"{type(self).__name__}({self.prediction!r}) needs `over`, the dimension of its options.")
        if not self.range[0] < self.range[1]:
            raise InputError(f"range must have lower < upper, got {self.range}.")

    def list_parameters(self) -> list[Parameter]:
        return [*self.parameters, *[LAPSE] * self.lapse]

    def list_columns(self, name: str, labels: Sequence[str]) -> list[str]:
        """Return the columns of the responses table that hold this response."""
        return [name]

    def parse_columns(
        self, table: InputTable, columns: list[str], rows: pd.Series, labels: Sequence[str]
    ) -> pd.DataFrame:
        """Return the `columns` of `rows` as numbers, and record an error for each invalid cell."""
        advice = "State the scale's ends in the model, as in `range=(0, 100)`."
        return pd.DataFrame(
            {name: table.parse_numbers(name, *self.range, advice=advice, rows=rows) for name in columns}
        )

    def encode_values(self, values: np.ndarray, question: Question) -> np.ndarray:
        """Convert column × trial values to the distribution's observations."""
        return values.astype(float)

    def decode_values(self, observed: np.ndarray, question: Question) -> np.ndarray:
        """Invert `encode_values`."""
        return observed

    def build_placeholder(self, prediction: np.ndarray, question: Question) -> np.ndarray:
        """Return valid column × trial values, for a design whose responses are not yet simulated."""
        return np.full(
            (len(self.list_columns(question.name, question.labels)), prediction.shape[1]), np.mean(self.range)
        )

    @abstractmethod
    def build_distribution(self, observed: np.ndarray, question: Question) -> ResponseModel:
        """Return the distribution of the observations."""

    def build_summary(self, question: Question) -> Summary:
        """Return the measures for the predictive checks."""
        columns = self.list_columns(question.name, question.labels)
        return Summary(question.name, columns, "position", lambda values: (values - self.range[0]) / np.ptp(self.range))


def _list_label_columns(name: str, labels: Sequence[str]) -> list[str]:
    return [normalize_column_name(f"{name}_{label}") for label in labels]


class Choice(ResponseSpec):
    """One label of `over`, drawn in proportion to the prediction. `ResponseSpec` describes the arguments."""

    description = "was drawn from the predicted distribution"
    has_options = is_label = True

    def encode_values(self, values: np.ndarray, question: Question) -> np.ndarray:
        return (question.options == values).astype(float)

    def decode_values(self, observed: np.ndarray, question: Question) -> np.ndarray:
        return np.take_along_axis(question.options, observed.argmax(axis=0)[None], axis=0)

    def build_placeholder(self, prediction: np.ndarray, question: Question) -> np.ndarray:
        return self.decode_values(prediction + (question.options != ""), question)

    def build_distribution(self, observed: np.ndarray, question: Question) -> ResponseModel:
        is_present = question.options != ""
        return CategoricalResponse(len(is_present), None if is_present.all() else is_present / is_present.sum(axis=0))

    def build_summary(self, question: Question) -> Summary:
        is_present = question.options != ""
        return Summary(
            question.name, question.labels, "share of choices", lambda one_hot: np.where(is_present, one_hot, np.nan), 2
        )


class Endorsement(ResponseSpec):
    """Yes or no. The prediction is the probability of yes, and all its dimensions are columns."""

    description = "was yes with the predicted probability"

    def parse_columns(
        self, table: InputTable, columns: list[str], rows: pd.Series, labels: Sequence[str]
    ) -> pd.DataFrame:
        cells = table.cells.loc[rows, columns[0]]
        table.record_errors(~match_values(cells, YES_VALUES + NO_VALUES), columns[0], "is not yes, no, 1 or 0.")
        return match_values(cells, YES_VALUES).astype(float).to_frame(columns[0])

    def build_placeholder(self, prediction: np.ndarray, question: Question) -> np.ndarray:
        return prediction.round()

    def build_distribution(self, observed: np.ndarray, question: Question) -> ResponseModel:
        return BernoulliResponse()

    def build_summary(self, question: Question) -> Summary:
        return Summary(question.name, [question.name], "share of yes", bin_count=2)


class Bets(ResponseSpec):
    """A split of 100 units, or of 1, over the labels of `over`, in the columns `NAME_LABEL`."""

    parameters = (Parameter("precision", "log", (1, 50), (1.2, 4), "how closely bets follow the belief"),)
    description = "was Dirichlet-multinomial around the prediction, rounded to each participant's step"
    has_options = True

    def list_columns(self, name: str, labels: Sequence[str]) -> list[str]:
        return _list_label_columns(name, labels)

    def parse_columns(
        self, table: InputTable, columns: list[str], rows: pd.Series, labels: Sequence[str]
    ) -> pd.DataFrame:
        return parse_bets(table, columns, rows)

    def encode_values(self, values: np.ndarray, question: Question) -> np.ndarray:
        return round_to_counts(values.astype(float))

    def build_placeholder(self, prediction: np.ndarray, question: Question) -> np.ndarray:
        # Simulated bets are rounded like the placeholders, so these are multiples of no step above 1.
        return (BET_TOTAL - 1) * np.eye(len(prediction))[:, prediction.argmax(axis=0)] + np.eye(len(prediction))[
            :, prediction.argmin(axis=0)
        ]

    def build_distribution(self, observed: np.ndarray, question: Question) -> ResponseModel:
        return BetResponse(
            len(observed), rounding.infer_steps(observed, question.participant_index, rounding.BET_STEPS)
        )

    def build_summary(self, question: Question) -> Summary:
        return Summary(question.name, question.labels, "share of the bet", lambda counts: counts / BET_TOTAL)


class Slider(ResponseSpec):
    """One slider. The prediction is a probability, and all its dimensions are columns."""

    parameters = (
        Parameter("gain", "log", (0.2, 3), (1.1, 2.5), "slope of a slider's log-odds on the belief's"),
        Parameter("bias", "identity", (-2, 2), (0.1, 2), "shift of a slider's log-odds"),
        Parameter("noise", "log", (0.2, 3), (1.1, 2.5), "scatter of a slider's log-odds"),
    )
    description = "was cut into 11 bins, with log-odds linear in those of the prediction plus logistic noise"

    def parse_columns(
        self, table: InputTable, columns: list[str], rows: pd.Series, labels: Sequence[str]
    ) -> pd.DataFrame:
        positions = super().parse_columns(table, columns, rows, labels)
        highest = positions.max(axis=None)
        if positions.size >= MIN_SCALE_EVIDENCE and highest - self.range[0] <= np.ptp(self.range) / BIN_COUNT:
            raise InputError(
                f"{table.path}: {columns[0]} reaches only {highest:g}, within the first of {BIN_COUNT} bins of"
                f" {self.range}. State the scale's ends in the model, as in `range=(0, 1)`."
            )
        return positions

    def encode_values(self, values: np.ndarray, question: Question) -> np.ndarray:
        return convert_to_bins((values.astype(float) - self.range[0]) / np.ptp(self.range))

    def decode_values(self, observed: np.ndarray, question: Question) -> np.ndarray:
        return self.range[0] + np.ptp(self.range) * convert_to_positions(observed).round(3)

    def build_distribution(self, observed: np.ndarray, question: Question) -> ResponseModel:
        return ProbabilitySliderResponse()

    def build_summary(self, question: Question) -> Summary:
        return Summary(question.name, question.labels, "position", convert_to_positions)


class Sliders(Slider):
    """A slider for each label of `over`, in the columns `NAME_LABEL`. They need not add up."""

    has_options = True

    def list_columns(self, name: str, labels: Sequence[str]) -> list[str]:
        return _list_label_columns(name, labels)


class Estimate(ResponseSpec):
    """A number near the mean of the prediction. The labels of `over` are numbers, and an answer takes the nearest."""

    parameters = (
        Parameter("gain", "identity", (-1, 2), (0.05, 1), "slope of an estimate on the belief's mean"),
        Parameter("bias", "identity", (-0.3, 0.3), (0.02, 0.3), "shift of an estimate, as a share of the scale"),
        Parameter("noise", "log", (0.02, 0.5), (1.1, 3), "scatter of an estimate, as a share of the scale"),
        Parameter("heaping", "log", (0.3, 10), None, "factor by which multiples of 5 are preferred"),
    )
    description = "had Student-t weights (3 d.f.) around a linear function of the predicted mean, with heaping"
    has_options = True

    def _parse_labels(self, labels: Sequence[str]) -> np.ndarray:
        values = pd.to_numeric(pd.Series(labels), errors="coerce").to_numpy(float)
        if not np.ptp(values) > 0:
            raise InputError(
                f"Estimate needs different numbers as the labels of '{self.over}', got {list(labels)[:5]}."
            )
        return values

    def _compute_positions(self, question: Question) -> np.ndarray:
        values = self._parse_labels(question.labels)
        return (values - values.min()) / np.ptp(values)

    def parse_columns(
        self, table: InputTable, columns: list[str], rows: pd.Series, labels: Sequence[str]
    ) -> pd.DataFrame:
        values = self._parse_labels(labels)
        return table.parse_numbers(columns[0], values.min(), values.max(), rows=rows).to_frame(columns[0])

    def encode_values(self, values: np.ndarray, question: Question) -> np.ndarray:
        distances = np.abs(self._parse_labels(question.labels)[:, None] - values.astype(float))
        return np.eye(len(distances))[:, distances.argmin(axis=0)]

    def decode_values(self, observed: np.ndarray, question: Question) -> np.ndarray:
        return self._parse_labels(question.labels)[None] @ observed

    def build_placeholder(self, prediction: np.ndarray, question: Question) -> np.ndarray:
        return self._parse_labels(question.labels)[None, prediction.argmax(axis=0)]

    def build_distribution(self, observed: np.ndarray, question: Question) -> ResponseModel:
        is_round = self._parse_labels(question.labels) % ROUND_NUMBER_STEP == 0
        return EstimateResponse(self._compute_positions(question), is_round.astype(float))

    def build_summary(self, question: Question) -> Summary:
        positions, bin_count = self._compute_positions(question)[None], min(len(question.labels), MAX_HISTOGRAM_BINS)
        return Summary(
            question.name, [question.name], "estimate, as a share of the scale", positions.__matmul__, bin_count
        )
