"""`rsa-models predict implicature`."""

from argparse import ArgumentParser, Namespace

from rsa_models.implicature import listener

DEFAULTS = {"alpha": 3.4, "base-rate": 0.62, "knowledge": 0.0, "n-objects": 3}


def add_arguments(parser: ArgumentParser) -> None:
    """Add the utterance, the speaker's access and the listener's parameters to `parser`."""
    parser.add_argument("word")
    parser.add_argument("--access", type=int, required=True)
    for name, default in DEFAULTS.items():
        parser.add_argument(f"--{name}", type=type(default), default=default, help=f"default: {default}")


def build_rows(arguments: Namespace) -> list[list[str]]:
    """Return a header, and the listener's probability of each state."""
    probabilities = listener(
        arguments.word, arguments.access, arguments.alpha, arguments.base_rate, arguments.n_objects, arguments.knowledge
    )
    rows = [[str(state), f"{probability:.6f}"] for state, probability in enumerate(probabilities)]
    return [["state", "probability"], *rows]
