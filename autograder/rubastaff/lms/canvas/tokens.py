"""The access token lives in the environment or in the system's keyring, and nowhere else."""

import os
from contextlib import suppress

import keyring
from keyring.errors import KeyringError
from rubaengine.core.refusal import Refusal

from ...course.privacy import TOKEN_VARIABLE

SERVICE = "rubamazzetto"
GET_ONE = "In Canvas, choose Account > Settings > New Access Token"


def checked(token: str) -> str:
    token = token.strip()
    if not (token and token.isascii() and token.isprintable() and " " not in token):
        raise Refusal(f"That is no access token. {GET_ONE}, and paste it whole.")
    return token


def in_the_environment() -> str:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    return token and checked(token)


def token_for(host: str) -> str:
    with suppress(KeyringError):
        if token := in_the_environment() or keyring.get_password(SERVICE, host):
            return token
    raise Refusal(f"There is no access token for {host} here. Run `ruba connect`, or set {TOKEN_VARIABLE}.")


def keep(host: str, token: str) -> None:
    try:
        keyring.set_password(SERVICE, host, token)
    except KeyringError:
        cause = "This computer has no keyring, or it is locked, so the token was not kept"
        raise Refusal(f"{cause}. Put it in the environment variable {TOKEN_VARIABLE}, and connect again.") from None


def forget(host: str) -> None:
    with suppress(KeyringError):
        keyring.delete_password(SERVICE, host)
