import pytest
from model_cases import CASES
from stand_in_hub import StandInHub


@pytest.fixture(scope="module", params=CASES)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def case(name):
    return CASES[name]


@pytest.fixture(scope="module")
def hub():
    with StandInHub() as server:
        yield server
        server.shutdown()
