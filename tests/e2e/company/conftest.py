from releases.conftest import shelf, up

__all__ = ["shelf", "up"]
