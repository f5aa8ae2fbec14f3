import os

import pytest
from support import ROOT


@pytest.fixture(scope="session")
def real_data_directory():
    """The directory of public human data, which lies beside the checkout."""
    directory = ROOT.parent / "shared/data"
    if not directory.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"the real data are not at {directory}")
    return directory
