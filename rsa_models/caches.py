"""A writable location for the libraries' caches."""

import os


def redirect_unwritable_caches() -> None:
    """If the home directory is read-only, point the caches at a private directory that is removed on exit."""
    home_directory = os.path.expanduser("~")  # noqa: PTH111
    if os.access(home_directory, os.W_OK) or "RSA_MODELS_CACHE" in os.environ:
        return
    import atexit
    import shutil
    import tempfile

    cache_directory = tempfile.mkdtemp(prefix="rsa-models-")
    atexit.register(shutil.rmtree, cache_directory, ignore_errors=True)
    os.environ["RSA_MODELS_CACHE"] = cache_directory  # Child processes share this directory.
    for variable in ("XDG_CACHE_HOME", "MPLCONFIGDIR", "NUMBA_CACHE_DIR"):
        os.environ.setdefault(variable, cache_directory)
    # Later flags take precedence, so a base_compiledir that the user set still applies.
    os.environ["PYTENSOR_FLAGS"] = f"base_compiledir={cache_directory},{os.environ.get('PYTENSOR_FLAGS', '')}"
