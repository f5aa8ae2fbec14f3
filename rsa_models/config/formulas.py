"""The variables of `effects` formulas, and the trial columns that hold them."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping

from rsa_models.exceptions import InputError

LOCATION_COLUMNS = ("row", "file", "further_rows")  # The columns of a trial table that point into the input files.
FORMULA_MODULES = ("np", "contr")  # formulaic's names for NumPy and for its contrast codings.
RANDOM_INTERCEPT_PATTERN = re.compile(r"\+?\s*\(\s*1\s*\|\s*(?:`([^`]+)`|([\w.]+))\s*\)")


def list_grouping_variables(formula: str) -> list[str]:
    """Return the variable of each random intercept, such as `(1 | item)`."""
    return list(dict.fromkeys(quoted or plain for quoted, plain in RANDOM_INTERCEPT_PATTERN.findall(formula)))


def get_fixed_formula(formula: str) -> str:
    """Return the formula without its random intercepts, or "" if it has nothing else."""
    if not list_grouping_variables(formula):
        return formula
    fixed_formula = RANDOM_INTERCEPT_PATTERN.sub("", formula).strip()
    return "" if re.fullmatch(r"~\s*1?", fixed_formula) else re.sub(r"^~\s*\+", "~", fixed_formula)


def get_formula_columns(effects: Mapping[str, str]) -> list[str]:
    """Return the trial columns that the formulas use."""
    return [get_trial_column(variable) for variable in get_formula_variables(effects)]


def get_trial_column(variable: str) -> str:
    """Return the trial column that holds `variable`: its own name, unless a location column has that name."""
    return f"covariate_{variable}" if variable in LOCATION_COLUMNS else variable


def get_formula_variables(effects: Mapping[str, str]) -> list[str]:
    """Return the variables of the formulas as they are written there, in sorted order."""
    if not effects:
        return []
    from formulaic import Formula
    from formulaic.errors import FormulaicError

    variables: set[str] = set()
    for parameter, formula in effects.items():
        try:
            if not formula.strip().startswith("~"):
                raise FormulaicError("it must begin with '~'")
            fixed_formula = get_fixed_formula(formula) or "~ 1"
            variables.update(list_grouping_variables(formula))
            if re.search(r"(?<![\w)])\([\w\s+]*\|", fixed_formula) or "participant" in list_grouping_variables(formula):
                raise FormulaicError(
                    "a random term must be an intercept such as (1 | item). Participants get an intercept from the"
                    " parameter's `ratio`, and slopes automatically"
                )
            for factor in (factor for term in Formula(fixed_formula) for factor in term.factors):
                if factor.eval_method.value == "lookup":
                    variables.add(factor.expr)
                else:
                    variables.update(_find_expression_variables(factor.expr))
        except (FormulaicError, SyntaxError, AttributeError) as error:
            reason = str(error).splitlines()[0]
            raise InputError(f"effects.{parameter}: cannot read the formula '{formula}': {reason}") from error
    return sorted(variables)


def is_categorical(variable: str, formulas: Iterable[str]) -> bool:
    """Return whether a formula wraps `variable` in `C()`, or groups by it."""
    pattern = rf"C\(\s*`?{re.escape(variable)}`?\s*[,)]"
    return any(re.search(pattern, formula) or variable in list_grouping_variables(formula) for formula in formulas)


def escape_dotted_variables(formula: str, variables: Iterable[str]) -> str:
    """Put backticks around each variable such as `age.group`, which inside a call would be a Python attribute."""
    for variable in variables:
        if "." in variable and re.fullmatch(r"[\w.]+", variable):
            formula = re.sub(rf"(?<![\w.`]){re.escape(variable)}(?![\w.`])", f"`{variable}`", formula)
    return formula


def _find_expression_variables(expression: str) -> list[str]:
    """formulaic's own list misses the variables inside stateful transforms such as `scale()` and `poly()`."""
    quoted_variables = re.findall(r"`([^`]+)`", expression)
    tree = ast.parse(re.sub(r"`[^`]+`", "(0)", expression))
    return [*quoted_variables, *_iter_names(tree)]


def _iter_names(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Name | ast.Attribute) and re.fullmatch(r"[\w.]+", name := ast.unparse(node)):
        if name.split(".")[0] not in FORMULA_MODULES or "." not in name:
            yield name
        return
    for child in ast.iter_child_nodes(node):
        if not (isinstance(node, ast.Call) and child is node.func):
            yield from _iter_names(child)
        elif isinstance(child, ast.Attribute) and ast.unparse(child.value).split(".")[0] not in FORMULA_MODULES:
            yield from _iter_names(child.value)  # The object of a method call, as in `age.mean()`.
