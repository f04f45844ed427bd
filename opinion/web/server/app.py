"""The app assembled, and run."""

import logging
import socket
from collections.abc import Callable, Mapping
from functools import partial
from importlib.metadata import version
from typing import Any

import uvicorn
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from corpora.errors import InputError
from corpora.limits import ADDRESS_BYTES
from corpora.messages import Parameter
from opinion.web import templating
from opinion.web.editing import routes
from opinion.web.editing.controls import Controls
from opinion.web.editing.editor import Editor
from opinion.web.server import api, pages
from opinion.web.server.guard import Access, Guard
from opinion.web.server.parameters import OF_REVIEWS, Parameters, ScoreBody
from opinion.web.site import Site

SHUTDOWN_SECONDS = 3  # that open requests get after Ctrl-C
HEAD_BYTES = 4 * ADDRESS_BYTES  # of a request, so that the guard can explain a too long address

log = logging.getLogger(__name__)


def create_app(
    site: Callable[[], Site] | None,
    others: Mapping[type[Parameters], Callable[[], Any]],
    access: Access,
    editor: Editor | None = None,
) -> FastAPI:
    """`site` gives the review model as it is now, and `others` give what answers each of them.

    Without an `editor`, the app has no route that writes.
    """
    # FastAPI's own pages of documentation would fetch their scripts from the network.
    app = FastAPI(title="opinion", version=version("opinion"), docs_url=None, redoc_url=None)
    router = APIRouter()
    for kind, model in others.items():
        api.add(router, kind, model)
    if site is not None:
        for kind in OF_REVIEWS:
            api.add(router, kind, lambda: site().model)
        api.add(router, ScoreBody, lambda: site().model, "POST")
    kinds: list[type[Parameters]] = [*others] if site is None else [*OF_REVIEWS, *others]
    served = [kind.command for kind in kinds]
    pages.add(router, site, served)

    @router.get("/health", include_in_schema=False)
    @router.get("/api/health")
    async def health() -> dict[str, Any]:
        """Whether the server is up, and the commands that it answers."""
        return {"status": "ok", "commands": served}

    @router.get("/style.css", include_in_schema=False)
    async def style() -> Response:
        return Response(templating.asset("style.css"), media_type="text/css")

    @app.exception_handler(HTTPException)
    def refuse(request: Request, error: HTTPException) -> Response:
        if error.status_code == 404 and not request.url.path.startswith("/api"):
            return pages.not_found(request)
        unknown = f"There is no such endpoint. Under /api/ are: {', '.join(served)}."
        detail = unknown if error.status_code == 404 else error.detail
        return api.refusal(error.status_code, detail, [], error.headers)

    app.include_router(router)
    app.exception_handler(InputError)(lambda _, error: api.refuse_input(error))
    app.exception_handler(RequestValidationError)(lambda _, error: api.refuse_invalid(error))
    app.add_middleware(api.AsTyped)
    if editor is not None:
        routes.add(app, editor)
    controls = None if editor is None else partial(Controls, editor)
    app.add_middleware(Guard, access=access, controls=controls)
    return app


def listen(host: str, port: int) -> socket.socket:
    """Port 0 is any free one."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listening = socket.create_server((host, port), family=family)
    except (OSError, OverflowError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        template = "Cannot listen on {}, port {}: {}. Choose another {} or {}."
        raise InputError(
            template, host, port, cause, Parameter("host"), Parameter("port")
        ) from None
    # asyncio does this only for its own sockets. Without it, every reply waits 40 ms.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def run(app: FastAPI, listening: socket.socket) -> None:
    """Until it is interrupted. Addresses hold what people typed, so they are not logged."""
    host, port = listening.getsockname()[:2]
    log.info(
        "Serving at http://%s:%d/ until you press Ctrl-C.",
        f"[{host}]" if ":" in host else host,
        port,
    )
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws="none",
        h11_max_incomplete_event_size=HEAD_BYTES,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    uvicorn.Server(config).run([listening])
