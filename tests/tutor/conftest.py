import pytest
from rubaengine.notebook import hints


@pytest.fixture
def said(capsys):
    """What some code shows, with every ladder of hints at its foot to begin with."""
    hints._climbed.clear()

    def said(namespace, code):
        exec(code, namespace)
        return capsys.readouterr().out

    return said
