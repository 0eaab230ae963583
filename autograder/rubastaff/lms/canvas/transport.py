"""What canvasapi lacks: time limits, retries, and care for where the token goes.

canvasapi never holds the token. It is added here, to each request that goes to Canvas itself.
"""

import time
from typing import Any
from urllib.parse import urlsplit

from requests import PreparedRequest, RequestException, Response
from requests.adapters import HTTPAdapter
from requests.exceptions import SSLError
from rubaengine.core.refusal import Refusal

PAUSES = (0.5, 1, 2, 5, 15)  # seconds, before each further try
LONGEST_PAUSE = 60
PATIENCE = 10, 120  # seconds, to connect and for each part of a reply
THIS_COMPUTER = "localhost", "127.0.0.1", "::1"
AGAIN = "Nothing is lost: run the same command again."


class Dropped(Refusal):
    """A request got no whole reply. It may have been carried out all the same."""


def origin_of(url: str) -> str:
    """Refuses an address at which a token, or a student's work, could be overheard."""
    parts = urlsplit(url)
    if parts.scheme != "https" and not (parts.scheme == "http" and parts.hostname in THIS_COMPUTER):
        raise Refusal(f"{parts.scheme}://{parts.hostname} is not an https address, so nothing was sent there.")
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower().removesuffix(':443')}"


def _is_throttled(response: Response) -> bool:
    return response.status_code == 429 or (response.status_code == 403 and b"Rate Limit Exceeded" in response.content)


class Transport(HTTPAdapter):
    def __init__(self, host: str, token: str) -> None:
        super().__init__()
        self._host, self._token = host, token

    def _once(self, request: PreparedRequest, options: dict[str, Any]) -> Response | None:
        try:
            response = super().send(request, **options)
            response.content  # noqa: B018 - a reply may break off half way
        except SSLError:
            cause = f"The certificate of {origin_of(request.url or '')} cannot be verified, so nothing was sent"
            raise Refusal(f"{cause}. Check the address, and this computer's clock.") from None
        except RequestException:
            return None
        return response

    def send(self, request: PreparedRequest, *args: Any, **options: Any) -> Response:
        """Only a GET is sent again blindly. A request that was throttled was not carried out, so any may be."""
        origin, is_a_file = origin_of(request.url or ""), "multipart" in request.headers.get("Content-Type", "")
        options["timeout"] = PATIENCE
        request.headers.pop("Authorization", None)
        if origin == self._host and not is_a_file:
            request.headers["Authorization"] = f"Bearer {self._token}"
        for pause in (*PAUSES, 0):
            response = self._once(request, options)
            if response is not None and _is_throttled(response):
                asked = response.headers.get("Retry-After", "")
                trouble = Refusal(f"Canvas keeps saying that it has had too many requests. Wait a while. {AGAIN}")
                pause = pause and max(pause, min(LONGEST_PAUSE, int(asked) if asked.isdecimal() else 0))
            elif response is None or response.status_code >= 500:
                trouble = Dropped(f"{origin} does not answer, or broke off. Check the network. {AGAIN}")
                if request.method != "GET":
                    break
            else:
                return response
            time.sleep(pause)
        raise trouble
