import pytest

from support.program import Assay

from .tour import Tour
from .world import World


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    return World(Assay(tmp_path_factory.mktemp("world"))).build()


@pytest.fixture(scope="session")
def tour(world):
    with world.assay.serve("--no-jobs") as site:
        yield Tour(world, site).make()


@pytest.fixture(scope="session")
def exported(world):
    """The static export's files, by name."""
    folder = world.assay.folder / "site"
    world.assay.run("export", folder)
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
