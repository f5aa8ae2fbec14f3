"""Whether a formula from an untrusted file is plain arithmetic on columns, with no other Python in it."""

import ast

from rsa_models.config.formulas import escape_dotted_variables, get_formula_variables

SAFE_FUNCTIONS = frozenset(
    {"C", "I", "bs", "center", "exp", "log", "log2", "log10", "poly", "scale", "standardize"}
    | {f"np.{name}" for name in ("abs", "exp", "log", "log1p", "log2", "log10", "sqrt")}
    | {f"contr.{name}" for name in ("diff", "helmert", "poly", "sum", "treatment")}
)
SAFE_NODES = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.Constant, ast.List, ast.Name, ast.keyword)
OPERATOR_NODES = (ast.operator, ast.unaryop, ast.cmpop, ast.Load)


def _is_safe_node(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return ast.unparse(node.func) in SAFE_FUNCTIONS and all(map(_is_safe_node, [*node.args, *node.keywords]))
    if isinstance(node, ast.Attribute):
        return ast.unparse(node) in SAFE_FUNCTIONS
    return isinstance(node, SAFE_NODES + OPERATOR_NODES) and all(map(_is_safe_node, ast.iter_child_nodes(node)))


def is_safe_formula(formula: str) -> bool:
    """Return whether every factor uses only names, literals, operators and `SAFE_FUNCTIONS`. Nothing is evaluated."""
    from formulaic import Formula

    evaluated_formula = escape_dotted_variables(formula, get_formula_variables({"formula": formula}))
    # formulaic replaces backticks before Python sees the text, so with quotation marks the two could disagree.
    if "`" in evaluated_formula and not set("'\"").isdisjoint(evaluated_formula):
        return False
    expressions = [factor.expr for term in Formula(evaluated_formula) for factor in term.factors]
    try:
        return all(_is_safe_node(ast.parse(expression, mode="eval").body) for expression in expressions)
    except SyntaxError:
        return False
