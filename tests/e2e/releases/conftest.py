import pytest

from support.collecting import point_at
from support.releases import INSTALLERS_VARIABLES, Shelf
from support.upstreams import Upstreams


@pytest.fixture
def up(assay):
    """With a home of its own, so that the configuration of whoever runs the tests has no say."""
    (assay.folder / "home").mkdir()
    assay.env |= dict.fromkeys(INSTALLERS_VARIABLES, "")
    assay.env |= {"HOME": str(assay.folder / "home"), "PIP_CONFIG_FILE": "/dev/null"}
    with Upstreams() as upstreams:
        point_at(assay, upstreams, registries=True)
        yield upstreams


@pytest.fixture
def shelf(up):
    return Shelf(up)
