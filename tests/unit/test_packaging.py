"""`pyproject.toml` and `environment.yml` against the code."""

import re
import sys
import tomllib
from importlib import metadata

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from support import ROOT

from rsa_models.pipeline.tracking import find_imports

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
REQUIREMENTS = [Requirement(line) for line in PROJECT["dependencies"]]


def test_every_imported_library_is_declared():
    sources = [*(ROOT / "rsa_models").rglob("*.py"), *(ROOT / "workflow").rglob("*.py")]
    imported = {name.partition(".")[0] for path in sources for name in find_imports(path)}
    libraries = imported - sys.stdlib_module_names - {"rsa_models"}
    assert "pandas" in libraries
    declared = {canonicalize_name(requirement.name) for requirement in REQUIREMENTS}
    providers = metadata.packages_distributions()
    undeclared = {name for name in libraries if not declared & set(map(canonicalize_name, providers.get(name, [])))}
    assert undeclared == set()


def test_every_requirement_is_pinned_within_its_bounds():
    environment = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))
    pins = dict(re.findall(r"([\w-]+)==(\S+)", " ".join(environment["dependencies"][-1]["pip"])))
    for requirement in [*REQUIREMENTS, *map(Requirement, PROJECT["optional-dependencies"]["dev"])]:
        assert requirement.specifier.contains(pins[canonicalize_name(requirement.name)]), requirement
