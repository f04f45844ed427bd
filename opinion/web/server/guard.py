"""Who may ask, and how much: the checks on every request, and the headers of every reply."""

import hmac
import ipaddress
import socket
from base64 import b64decode
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from corpora.errors import InputError
from corpora.limits import ADDRESS_BYTES, BODY_BYTES, UPLOAD_BYTES
from corpora.messages import Parameter

_POLICY = "Content-Security-Policy"
HEADERS = {
    _POLICY: "default-src 'none'; style-src 'self'; img-src 'self' data:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-cache",
}
# The pages that edit run the app's own scripts, and still none that is inline.
_SCRIPTED = {_POLICY: f"{HEADERS[_POLICY]}; script-src 'self'; connect-src 'self'"}
EDITING = "/edit/"  # every route that writes lies under it
UPLOAD = "/edit/upload"  # the one route that takes a file
TOO_LARGE_UPLOAD = (
    f"The app takes up to {UPLOAD_BYTES // 10**6:,} MB at a time. "
    "Compress the export as .zip or .gz, or add it in parts."
)
_TOO_LARGE = f"A request's body may have {BODY_BYTES:,} bytes."


@dataclass(frozen=True)
class Access:
    host: str = "127.0.0.1"
    token: str | None = None
    names: Sequence[str] = ()  # further names that the server goes by, as behind a proxy

    def __post_init__(self) -> None:
        if not _is_loopback(self.host) and not self.has_token:
            template = "Others could reach {!r} and read the reviews. Set {}, or OPINION_TOKEN."
            raise InputError(template, self.host, Parameter("token"))

    @property
    def has_token(self) -> bool:
        return bool((self.token or "").strip())

    def require_private(self) -> None:
        """For a server that writes. Under a further name, a proxy passes on others' requests."""
        if self.names and not self.has_token:
            template = "Others could reach {!r} and change the model. Set {}, or OPINION_TOKEN."
            raise InputError(template, self.names[0], Parameter("token"))

    def knows(self, host: str) -> bool:
        """Whether a Host header names this server. Any other name may be DNS rebinding."""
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
        offered = b""
        if scheme.lower() == "bearer":
            offered = given.strip().encode("latin-1")
        elif scheme.lower() == "basic":
            with suppress(ValueError):
                offered = b64decode(given).partition(b":")[2]
        return not self.token or hmac.compare_digest(offered, self.token.encode())


class Guard:
    def __init__(
        self, app: ASGIApp, access: Access, controls: Callable[[], object] | None = None
    ) -> None:
        """`controls` makes the `editing` state of a request that may write, if any may."""
        self._app = app
        self._access = access
        self._controls = controls

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        most, too_large = _body_limit(scope)
        received = 0
        editing = self._editing(scope)

        async def receive_some() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > most:
                raise too_large
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS | _SCRIPTED if editing else HEADERS)
            await send(message)

        app = self._app
        if refusal := self._refusal(scope, may_write=editing is not None):
            body = {"error": refusal.detail, "parameters": []}
            app = JSONResponse(body, refusal.status_code, refusal.headers)
        state = scope.get("state", {}) | {"editing": editing}
        await app({**scope, "state": state}, receive_some, send_with_headers)

    def _editing(self, scope: Scope) -> object:
        """The client's own address counts, since an ASGI server may listen anywhere."""
        client, _ = scope.get("client") or ("", 0)
        is_trusted = self._access.has_token or _is_loopback(client)
        return self._controls() if self._controls is not None and is_trusted else None

    def _refusal(self, scope: Scope, may_write: bool) -> HTTPException | None:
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
        if EDITING in scope["path"]:  # the app may be mounted under a longer path
            if not may_write:
                return HTTPException(403, "This server only reads.")
            # A foreign origin was refused above, so any that is named here is this server's.
            if scope["method"] not in ("GET", "HEAD") and "origin" not in headers:
                return HTTPException(403, "Only this server's own pages may change the model.")
        most, too_large = _body_limit(scope)
        length = headers.get("content-length", "")
        return too_large if length.isdecimal() and float(length) > most else None


def _body_limit(scope: Scope) -> tuple[int, HTTPException]:
    if scope["path"].endswith(UPLOAD):
        return UPLOAD_BYTES, HTTPException(413, TOO_LARGE_UPLOAD)
    return BODY_BYTES, HTTPException(413, _TOO_LARGE)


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
