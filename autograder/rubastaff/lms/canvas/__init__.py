"""Canvas's REST API, through canvasapi. Only this folder needs the `canvas` extra."""

from importlib.util import find_spec

from rubaengine.core.refusal import Refusal

if not (find_spec("canvasapi") and find_spec("keyring")):
    raise Refusal('Talking to Canvas needs an extra. In the kit\'s folder, run: pip install ".[canvas]"')
