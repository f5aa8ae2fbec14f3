import os
import subprocess
import sys
from pathlib import Path


def test_an_unwritable_home_directory_moves_the_caches_until_exit(tmp_path):
    cache_variables = ("XDG_CACHE_HOME", "MPLCONFIGDIR", "NUMBA_CACHE_DIR", "PYTENSOR_FLAGS")
    environment = {name: value for name, value in os.environ.items() if name not in cache_variables}
    (tmp_path / "file").touch()  # Even root cannot create a directory below a file.
    code = "import rsa_models, pytensor; path = pytensor.config.compiledir; assert path.is_dir(); print(path)"
    output = subprocess.check_output(
        [sys.executable, "-c", code], env=environment | {"HOME": str(tmp_path / "file/home")}, text=True
    )
    cache_directory = Path(output.strip()).parent
    assert cache_directory.name.startswith("rsa-models-") and not cache_directory.exists()
