import pytest

from support.collecting import point_at
from support.upstreams import Upstreams


@pytest.fixture
def up(assay):
    with Upstreams() as upstreams:
        point_at(assay, upstreams)
        yield upstreams


@pytest.fixture(params=["graphql", "rest"])
def either_api(request, assay, up):
    if request.param == "rest":
        del assay.env["GITHUB_TOKEN"]
    return request.param
