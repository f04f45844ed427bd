"""Who may ask, and how much: the checks on every request, and the headers of every reply."""

import hmac
import ipaddress
import socket
from base64 import b64decode
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from corpora.errors import InputError
from corpora.limits import ADDRESS_BYTES, BODY_BYTES
from corpora.messages import Parameter

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self' data:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-cache",
}
_TOO_LARGE = 413, f"A request's body may have {BODY_BYTES:,} bytes."


@dataclass(frozen=True)
class Access:
    host: str = "127.0.0.1"
    token: str | None = None
    names: Sequence[str] = ()  # further names that the server goes by, as behind a proxy

    def __post_init__(self) -> None:
        if not _is_loopback(self.host) and not (self.token or "").strip():
            template = "Others could reach {!r} and read the reviews. Set {}, or OPINION_TOKEN."
            raise InputError(template, self.host, Parameter("token"))

    def knows(self, host: str) -> bool:
        """Another name may be a web page's own, pointed at this machine to read its answers."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        if "@" in host or "/" in host:
            return False
        if _is_loopback(name) or name in map(str.lower, self.names):
            return True
        own = self.host.lower(), socket.gethostname().lower()
        return not _is_loopback(self.host) and (name in own or _address(name) is not None)

    def admits(self, authorization: str) -> bool:
        """Programs send the token as a bearer's. A browser sends it as the password."""
        scheme, _, given = authorization.partition(" ")
        offered = given.strip().encode("latin-1") if scheme.lower() == "bearer" else b""
        with suppress(ValueError):
            offered = b64decode(given).partition(b":")[2] if scheme.lower() == "basic" else offered
        return not self.token or hmac.compare_digest(offered, self.token.encode())


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def receive_some() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > BODY_BYTES:
                raise HTTPException(*_TOO_LARGE)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http" and (refusal := self._refusal(scope)):
            body = {"error": refusal.detail, "parameters": []}
            app = JSONResponse(body, refusal.status_code, refusal.headers)
        await app(scope, receive_some, send_with_headers)

    def _refusal(self, scope: Scope) -> HTTPException | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not self._access.knows(host):
            return HTTPException(400, "The Host header is not a name of this server.")
        if _is_from_another_site(headers, host):
            return HTTPException(403, "Pages of other sites may not use this server.")
        if not self._access.admits(headers.get("authorization", "")):
            challenge = {"WWW-Authenticate": 'Basic realm="opinion", charset="UTF-8"'}
            detail = "Send the token as 'Authorization: Bearer TOKEN', or as the password."
            return HTTPException(401, detail, challenge)
        if len(scope["path"]) + len(scope["query_string"]) > ADDRESS_BYTES:
            return HTTPException(414, f"An address may have {ADDRESS_BYTES:,} bytes.")
        length = headers.get("content-length", "")
        return (
            HTTPException(*_TOO_LARGE)
            if length.isdecimal() and float(length) > BODY_BYTES
            else None
        )


def _is_from_another_site(headers: Headers, host: str) -> bool:
    """A link from elsewhere may be followed. The page that holds it never sees the answer."""
    if (origin := headers.get("origin")) is not None and origin.partition("://")[2] != host:
        return True
    foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    return foreign and headers.get("sec-fetch-dest") != "document"


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return name.lower() == "localhost" or (address is not None and address.is_loopback)


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    with suppress(ValueError):
        return ipaddress.ip_address(name)
    return None
