import os
from importlib.util import find_spec

import pytest
from hypothesis import settings

from pretreat.runtime.resources import ONE_THREAD

os.environ.update(ONE_THREAD)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

ON_PYTORCH = ("lstm", "cnn", "LstmRegressor", "LstmClassifier", "CnnRegressor", "CnnClassifier")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Skip what needs a missing networks extra. A test of every step, by its `name`, needs it for
    some of them."""
    for item in items:
        if hasattr(item, "callspec") and str(item.callspec.params.get("name")) in ON_PYTORCH:
            item.add_marker(pytest.mark.networks)
        if item.get_closest_marker("networks") and not find_spec("torch"):
            item.add_marker(pytest.mark.skip('needs the networks extra: pip install ".[networks]"'))


@pytest.fixture
def page(opened):
    """The page of the module's own fixture `opened`, with its state reset."""
    opened.page.goto(opened.page.url.partition("?")[0])
    yield opened.page
    assert opened.errors == opened.requests == []
