"""One course in Canvas, as plain data. canvasapi's objects are passed over: they try every field as a date."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from canvasapi.exceptions import CanvasException, Forbidden, InvalidAccessToken, ResourceDoesNotExist, Unauthorized
from canvasapi.paginated_list import PaginatedList
from canvasapi.requester import Requester
from canvasapi.upload import Uploader
from canvasapi.util import combine_kwargs
from requests import RequestException
from rubaengine.core.refusal import Refusal

from ...course.privacy import TOKEN_VARIABLE
from ...store.notes import Link
from .tokens import GET_ONE
from .transport import AGAIN, Transport, origin_of

Json = dict[str, Any]


class Declined(Refusal):
    """Canvas understood one request, and would not do it."""


def link_to(address: str) -> Link:
    """From the address of any page of the course."""
    address = address.strip() if "://" in address else f"https://{address.strip()}"
    if not (found := re.fullmatch(r"(\w+://[\w.:\[\]-]+)(?:/api/v1)?/courses/(\d+)([/?#].*)?", address)):
        example = "https://canvas.example.edu/courses/1234"
        raise Refusal(f"That is not the address of a course. Copy it from your browser. It is like {example}")
    return Link(origin_of(found[1]), int(found[2]))


class Canvas:
    def __init__(self, link: Link, token: str) -> None:
        self.link, self._requester = link, Requester(link.host, "added by the transport")
        for scheme in ("https://", "http://"):
            self._requester._session.mount(scheme, Transport(link.host, token))

    @contextmanager
    def _in_words(self, what: str) -> Iterator[None]:
        try:
            yield
        except InvalidAccessToken:
            remedy = f"{GET_ONE}. Then run `ruba connect` again, or set {TOKEN_VARIABLE} to it."
            raise Refusal(f"Canvas refuses the access token, which may have expired. {remedy}") from None
        except ResourceDoesNotExist:
            raise Declined(
                f"Canvas has no {what}, or hides it from you. Check the address in `ruba connect`."
            ) from None
        except (Unauthorized, Forbidden):
            raise Declined(f"Canvas does not let you at {what}. Are you a teacher in this course?") from None
        except CanvasException as error:
            raise Declined(f"Canvas refused a request for {what}: {str(error)[:200]}") from None
        except (RequestException, ValueError, AttributeError, LookupError, TypeError):
            cause = f"What {self.link.host} sent for {what} is not what Canvas sends"
            raise Refusal(f"{cause}. Is it a page for logging in, or another address for Canvas? {AGAIN}") from None

    def _path(self, path: str) -> str:
        """One that starts with a slash is not under the course."""
        return path[1:] if path.startswith("/") else f"courses/{self.link.course}/{path}".rstrip("/")

    def ask(self, method: str, path: str, **values: Any) -> Json:
        with self._in_words(self._path(path)):
            return dict(self._requester.request(method, self._path(path), _kwargs=combine_kwargs(**values)).json())

    def listed(self, path: str, **values: Any) -> list[Json]:
        """Every page."""
        with self._in_words(self._path(path)):
            options = combine_kwargs(**values)
            return list(
                PaginatedList(lambda _, data: dict(data), self._requester, "GET", self._path(path), _kwargs=options)
            )

    def download(self, url: str) -> bytes:
        with self._in_words("a student's file"):
            return bytes(self._requester.request("GET", _url=url).content)

    def upload(self, path: str, file: Path) -> int:
        """Returns the file's id."""
        with self._in_words(self._path(path)):
            return int(Uploader(self._requester, self._path(path), file).start()[1]["id"])
