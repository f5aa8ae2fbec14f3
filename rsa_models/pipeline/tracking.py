"""Observing which modules, libraries and user files a job really uses, so that no list of them is kept by hand."""

import ast
import site
import sys
import sysconfig
from collections.abc import Collection, Iterator
from importlib import metadata
from importlib.util import resolve_name, source_from_cache
from os import O_RDWR, O_WRONLY, fsdecode
from pathlib import Path
from types import FrameType

from rsa_models import registry
from rsa_models.pipeline.digests import MISSING, get_library_version, hash_file, list_required_libraries
from rsa_models.pipeline.records import PACKAGE_DIRECTORY, Dependencies

PACKAGE_NAME = PACKAGE_DIRECTORY.name
_SYSTEM_DIRECTORIES = ("/dev", "/proc", "/sys")
_IGNORED_LIBRARIES = {"snakemake", PACKAGE_NAME}  # Snakemake computes nothing; the package counts by its files.


class DependencyTracker:
    """Records the files that this process opens, from now on, with their digests at the time of opening.

    Parameters
    ----------
    root : Path
        The directory that holds `results/`.
    user_sources : collection of Path
        The user's Python files. A file that their code opens or imports is a dependency, as is a file of the package.
    """

    def __init__(self, root: Path, user_sources: Collection[Path]) -> None:
        self._root = root
        self._user_sources = set(user_sources)
        self._user_files: dict[Path, str] = {}
        self._package_files = {path: hash_file(path) for path in _get_package_modules().values()}
        self._cache_files: set[Path] = set()
        self._family_modules = _list_family_modules()
        self._family_subpackages = {name.split(".")[1] for name in self._family_modules}
        library_directories = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
        self._library_directories = [*library_directories, *_SYSTEM_DIRECTORIES]
        self._is_handling_event = False
        sys.addaudithook(self._handle_event)

    def _handle_event(self, event: str, arguments: tuple) -> None:
        if event != "open" or self._is_handling_event or isinstance(arguments[0], int):
            return
        self._is_handling_event = True  # Hashing opens the file too.
        try:
            path, _, flags = arguments
            self._record_file(_get_source_path(fsdecode(path)), bool(flags & (O_WRONLY | O_RDWR)), sys._getframe(1))
        finally:
            self._is_handling_event = False

    def _record_file(self, path: Path, is_written: bool, frame: FrameType | None) -> None:
        if is_written or "__pycache__" in path.parts:  # numba keeps compiled code there.
            self._cache_files.add(path)
        elif path.is_relative_to(PACKAGE_DIRECTORY) and path.is_file():
            self._package_files.setdefault(path, hash_file(path))
        elif path in self._user_sources:
            self._user_files.setdefault(path, hash_file(path))
        elif self._user_sources and path not in self._cache_files and self._is_called_by_user(frame):
            is_library_file = any(path.is_relative_to(directory) for directory in self._library_directories)
            if not is_library_file and (path.is_file() or not path.exists()):
                self._user_files.setdefault(path, hash_file(path))
                self._user_sources.add(path)

    def _is_called_by_user(self, frame: FrameType | None) -> bool:
        while frame:
            if Path(frame.f_code.co_filename).absolute() in self._user_sources:
                return True
            if frame.f_code.co_name == "<module>":  # A library that is being imported reads its own caches.
                return False
            frame = frame.f_back
        return False

    def _contains_family_name(self, path: Path) -> bool:
        source = path.read_text(encoding="utf-8")
        return any(subpackage in source for subpackage in self._family_subpackages)

    def get_dependencies(self, family_module: str) -> Dependencies:
        """Return what has been used so far. `family_module` defines the class of the study's family."""
        user_files = dict(self._user_files)
        modules = _get_package_modules()
        user_imports = {name for path in user_files if path.suffix == ".py" for name in find_imports(path)}

        # The registry imports every family, so a module that it loaded counts only if other code imports it too.
        # The top-level package names the families as well, but imports them on request.
        pending = [*(modules.keys() - self._family_modules), family_module, *user_imports]
        reached: set[str] = set()
        while pending:
            name = pending.pop()
            if name in reached:
                continue
            reached.add(name)
            is_traced = name in modules and name not in (registry.__name__, PACKAGE_NAME)
            # Parsing is slow, and only an import of a family's module matters.
            if is_traced and (name in self._family_modules or self._contains_family_name(modules[name])):
                pending += find_imports(modules[name], sys.modules[name].__package__)
        unused_files = {modules[name] for name in self._family_modules - reached}

        dependencies = Dependencies(
            package_files={
                path.relative_to(PACKAGE_DIRECTORY).as_posix(): digest
                for path, digest in self._package_files.items()
                if path not in unused_files
            },
            libraries=_get_loaded_library_versions(user_imports),
        )
        for path, digest in user_files.items():
            dependencies.add_user_file(path, digest, self._root)
        return dependencies


def find_imports(path: Path, package: str | None = None) -> Iterator[str]:
    """Yield every dotted name that a source file imports, anywhere in the file. Some are not modules."""
    try:
        tree = ast.parse(path.read_bytes())
    except (OSError, SyntaxError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield module
            yield from (f"{module}.{alias.name}" for alias in node.names)


def _get_source_path(name: str) -> Path:
    """Return the absolute path of a file, or of its source if it is cached bytecode."""
    try:
        return Path(source_from_cache(name)).absolute()
    except ValueError:
        return Path(name).absolute()


def _get_package_modules() -> dict[str, Path]:
    modules = list(sys.modules.items())
    return {name: Path(str(module.__file__)) for name, module in modules if name.partition(".")[0] == PACKAGE_NAME}


def _list_family_modules() -> set[str]:
    """Return the loaded modules of the built-in families' subpackages."""
    subpackages = {tuple(type(family).__module__.split(".")[:2]) for family in registry.list_families()}
    return {name for name in _get_package_modules() if tuple(name.split(".")[:2]) in subpackages}


def _get_loaded_library_versions(user_imports: Collection[str]) -> dict[str, str]:
    """Return the version of each loaded library that the package requires or the user's code imports."""
    distributions = {name for name in list_required_libraries() if name.replace("-", "_") in sys.modules}
    user_libraries = {name.partition(".")[0] for name in user_imports} - sys.stdlib_module_names - _IGNORED_LIBRARIES
    for library in user_libraries & sys.modules.keys():
        is_distribution_name = get_library_version(library) != MISSING
        distributions.update([library] if is_distribution_name else metadata.packages_distributions().get(library, []))
    return {name: get_library_version(name) for name in sorted(distributions - _IGNORED_LIBRARIES)}
