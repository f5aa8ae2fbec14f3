"""The rewrites of a graph before it is lowered."""

from collections.abc import Sequence

import pytensor
from pytensor.compile.builders import OpFromGraph
from pytensor.compile.rewriting import inline_ofg_node
from pytensor.graph import Variable, node_rewriter, rewrite_graph
from pytensor.graph.rewriting.basic import dfs_rewriter

from rsa_models.arrays import Array

EXCLUDED_REWRITES = [
    "local_mul_canonizer",  # Regroups products, so that a factor which was computed once is computed for every element.
    # These take longer than all other rewrites together, and the lowering has no use for their results.
    *("dot_diag_to_elemwise", "orthogonal_dot_transpose_to_eye", "local_greedy_distributor"),
]
# Replaces composite operations, such as a softmax, by their definitions.
_INLINE_INNER_GRAPHS = dfs_rewriter(node_rewriter([OpFromGraph])(lambda _, node: inline_ofg_node(node)))


def simplify_graph(outputs: Sequence[Array]) -> list[Variable]:
    """Return an equivalent graph of basic operations, in which nothing is computed twice."""
    inlined: Array = rewrite_graph(list(outputs), include=[], custom_rewrite=_INLINE_INNER_GRAPHS)
    merged: Array = rewrite_graph(inlined, include=["merge"], clone=False)
    return merged


def differentiate_log_density(log_density: Array, parameters: Sequence[Array]) -> list[Variable]:
    """Return the log-density in a numerically stable form, followed by its gradient in each of `parameters`."""
    included = ["canonicalize", "stabilize", "local_remove_check_parameter"]
    stable: Array = rewrite_graph(log_density, include=included, exclude=EXCLUDED_REWRITES)
    gradients: Array = pytensor.grad(stable, list(parameters))
    canonical: Array = rewrite_graph([stable, *gradients], include=["canonicalize"], exclude=EXCLUDED_REWRITES)
    return simplify_graph(canonical)
