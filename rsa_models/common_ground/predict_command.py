"""`rsa-models predict common_ground`."""

from argparse import ArgumentParser, Namespace

from rsa_models.common_ground import listener

DEFAULT_REDUNDANCY = (0.39, 0.32)
DEFAULT_UNCOOPERATIVENESS = 0.055


def add_arguments(parser: ArgumentParser) -> None:
    """Add the displays and the listener's parameters to `parser`."""
    parser.add_argument(
        "--display",
        nargs="+",
        action="append",
        required=True,
        metavar=("UTTERANCE", "CELL"),
        help="once for each display",
    )
    parser.add_argument(
        "--redundancy",
        nargs=2,
        type=float,
        action="append",
        metavar=("A", "B"),
        help="a Beta, or one for each adjective; default: {} {}".format(*DEFAULT_REDUNDANCY),
    )
    parser.add_argument(
        "--uncooperativeness", type=float, default=DEFAULT_UNCOOPERATIVENESS, help="default: %(default)s"
    )


def build_rows(arguments: Namespace) -> list[list[str]]:
    """Return a header, and each cell's probability of being the blind spot and each display's referent."""
    displays = [(utterance, cells) for utterance, *cells in arguments.display]
    betas = arguments.redundancy or [DEFAULT_REDUNDANCY]
    redundancy = betas[0] if len(betas) == 1 else {str(index): beta for index, beta in enumerate(betas)}
    belief = listener(displays, redundancy, arguments.uncooperativeness)
    rows = [["cell", "blind_spot", *(f"referent_{number}" for number in range(1, len(displays) + 1))]]
    for cell, probabilities in enumerate(zip(belief.blind_spot, *belief.referents, strict=True), 1):
        rows.append([str(cell), *(f"{abs(probability):.6f}" for probability in probabilities)])  # abs: no "-0.000000"
    return rows
