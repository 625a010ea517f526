import os

import pytest
from hypothesis import HealthCheck, settings

from hayrake.engines.named import ENGINES

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("HAYRAKE_EXAMPLES", "100")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(params=list(ENGINES), scope="session")
def algorithm(request):
    return request.param
