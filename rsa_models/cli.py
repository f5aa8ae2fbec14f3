"""The `rsa-models` command. Each subcommand imports what it needs, so that none waits for another's libraries."""

import argparse
import csv
import io
import sys
from collections.abc import Callable
from pathlib import Path

from rsa_models.exceptions import InputError
from rsa_models.pipeline.layout import CONFIG_FILE, PAGE_TITLES, REPORT_PAGE

MODEL_FILE = "model.py"


def _run_workflow(arguments: argparse.Namespace) -> int:
    from rsa_models.pipeline.launch import run_workflow

    return run_workflow(arguments.directory.absolute(), [*arguments.targets, *arguments.options])


def _check_studies(arguments: argparse.Namespace) -> int:
    from rsa_models.pipeline.checking import check_studies

    return 0 if check_studies(arguments.directory.absolute()) else 1


def _simulate_study(arguments: argparse.Namespace) -> int:
    from rsa_models.simulation import write_simulated_study

    if arguments.seed < 0:
        raise InputError(f"--seed must not be negative, got {arguments.seed}.")
    paths = write_simulated_study(
        arguments.model,
        arguments.directory,
        arguments.variant,
        arguments.participants,
        arguments.seed,
        dict(arguments.set),
        arguments.items,
    )
    for path in paths:
        print(f"wrote {path} (simulated)")
    return 0


def _initialize_study(arguments: argparse.Namespace) -> int:
    from rsa_models.custom.family import TEMPLATE_DIRECTORY, CustomFamily
    from rsa_models.simulation import write_simulated_study

    is_custom = arguments.model == CustomFamily.name
    family = CustomFamily if is_custom else arguments.families[arguments.model]
    templates = {arguments.directory / CONFIG_FILE: family.config_template}
    if is_custom:
        templates[arguments.directory / MODEL_FILE] = TEMPLATE_DIRECTORY / MODEL_FILE
    for path in templates:
        if path.exists():
            raise InputError(f"{path} exists, and is left as it is. Choose another directory.")
    model = str(TEMPLATE_DIRECTORY / MODEL_FILE) if is_custom else arguments.model
    write_simulated_study(model, arguments.directory / "simulated")
    for path, template in templates.items():
        path.write_bytes(template.read_bytes())
    written = ", ".join(map(str, templates))
    print(f"wrote {written} and a simulated example. Edit what you need, then: rsa-models check, and rsa-models run.")
    return 0


def _print_fit_prediction(arguments: argparse.Namespace) -> int:
    from rsa_models.api import load_fit
    from rsa_models.io.writing import format_csv

    fit = load_fit(arguments.fit, model=arguments.model, own_variants=arguments.own_variants)
    sys.stdout.write(format_csv(fit.predict(arguments.conditions, arguments.items)))
    return 0


def _print_prediction(arguments: argparse.Namespace) -> int:
    csv.writer(sys.stdout, lineterminator="\n").writerows(arguments.family.build_prediction_rows(arguments))
    return 0


def _parse_directory(text: str) -> Path:
    path = Path(text)
    return path.parent if path.name == CONFIG_FILE else path


def _parse_assignment(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    try:
        return name, float(value)
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected NAME=NUMBER, got {text!r}") from None


def _add_run_arguments(parser: argparse.ArgumentParser) -> None:
    targets = ", ".join(page for page in PAGE_TITLES if page != REPORT_PAGE)
    parser.add_argument("directory", type=_parse_directory, metavar="FOLDER")
    parser.add_argument("options", nargs=argparse.REMAINDER, help=f"Snakemake's options, or a target: {targets}")
    parser.set_defaults(action=_run_workflow, targets=[])


def _add_plan_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("directory", type=_parse_directory, metavar="FOLDER")
    parser.add_argument("options", nargs=argparse.REMAINDER, help="Snakemake's options")
    parser.set_defaults(action=_run_workflow, targets=["plan"])


def _add_check_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("directory", type=_parse_directory, metavar="FOLDER")
    parser.set_defaults(action=_check_studies)


def _find_simulating_families() -> dict[str, object]:
    from rsa_models import registry
    from rsa_models.model.family import SupportsSimulation

    return {family.name: family for family in registry.list_families() if isinstance(family, SupportsSimulation)}


def _add_init_arguments(parser: argparse.ArgumentParser) -> None:
    from rsa_models.custom.family import CustomFamily

    families = _find_simulating_families()
    choices = [*families, CustomFamily.name]
    parser.add_argument("directory", type=_parse_directory, metavar="FOLDER")
    parser.add_argument("--model", choices=choices, default=choices[0], help="default: %(default)s")
    parser.set_defaults(action=_initialize_study, families=families)


def _add_simulate_arguments(parser: argparse.ArgumentParser) -> None:
    from rsa_models.model.family import FULL_VARIANT

    names = list(_find_simulating_families())
    parser.add_argument("directory", type=_parse_directory, metavar="FOLDER")
    parser.add_argument("--model", default=names[0], help=f"{', '.join(names)} or a .py file; default: %(default)s")
    parser.add_argument("--items", help="the items file, for a reference game or a model of your own")
    parser.add_argument("--variant", default=FULL_VARIANT, help="default: %(default)s")
    parser.add_argument("--participants", type=int, help="default: as in the family's paper")
    parser.add_argument("--seed", type=int, default=1, help="default: %(default)s")
    parser.add_argument(
        "--set", type=_parse_assignment, action="append", default=[], metavar="NAME=VALUE", help="a population value"
    )
    parser.set_defaults(action=_simulate_study)


def _add_predict_arguments(parser: argparse.ArgumentParser) -> None:
    from rsa_models import registry
    from rsa_models.model.family import SupportsPredictCommand

    subparsers = parser.add_subparsers(required=True, metavar="MODEL")
    fit_parser = subparsers.add_parser("fit", help="new conditions from a stored fit; the word `fit` may be left out")
    fit_parser.add_argument("fit", metavar="FIT.nc")
    fit_parser.add_argument("conditions", metavar="CONDITIONS", help="a table of conditions, with no responses")
    fit_parser.add_argument("--items", help="an items file to use in place of the fit's")
    fit_parser.add_argument("--model", help="the .py file of a model of your own")
    fit_parser.add_argument("--own-variants", help="the .py file of a variant of your own")
    fit_parser.set_defaults(action=_print_fit_prediction)
    for family in registry.list_families():
        if isinstance(family, SupportsPredictCommand):
            family_parser = subparsers.add_parser(family.name, help=family.predict_command_help)
            family.add_predict_arguments(family_parser)
            family_parser.set_defaults(action=_print_prediction, family=family)


_COMMANDS: dict[str, tuple[str, Callable[[argparse.ArgumentParser], None]]] = {
    "init": ("write a commented config.yaml and a simulated example", _add_init_arguments),
    "check": ("read and clean the files, and show what is invalid or excluded", _add_check_arguments),
    "run": ("fit the models and write FOLDER/results/index.html", _add_run_arguments),
    "plan": ("simulate how many participants, and which conditions, a study needs", _add_plan_arguments),
    "simulate": ("write a simulated study of a family or a model of your own", _add_simulate_arguments),
    "predict": ("print a listener's beliefs or a stored fit's predictions, as CSV", _add_predict_arguments),
}


def _build_parser(argv: list[str]) -> argparse.ArgumentParser:
    """Build the parser, with the arguments of the requested command only: some of them import the families."""
    description = "Hierarchical RSA models, from a response file to a report."
    parser = argparse.ArgumentParser(prog="rsa-models", description=description)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (summary, add_arguments) in _COMMANDS.items():
        command_parser = subparsers.add_parser(name, help=summary, description=summary)
        if argv[:1] == [name]:
            add_arguments(command_parser)
    return parser


def main(argv: list[str] | None = None) -> int:
    """Run the command that `argv` names, by default the process's arguments, and return the exit status."""
    argv = sys.argv[1:] if argv is None else argv
    if argv[:1] == ["predict"] and "".join(argv[1:2]).endswith(".nc"):
        argv = ["predict", "fit", *argv[1:]]
    arguments = _build_parser(argv).parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # An id may hold characters that the terminal cannot encode.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return arguments.action(arguments)
    except (InputError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
