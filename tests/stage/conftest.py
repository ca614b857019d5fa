import pytest

from support.staged import Staged


@pytest.fixture
def staged(project, rocm):
    return lambda *arguments, **options: Staged(project, rocm, *arguments, **options)
