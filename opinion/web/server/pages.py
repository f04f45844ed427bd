"""The app's pages: each address gives a view, and a template of the same name shows it."""

from collections.abc import Callable, Sequence
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from corpora.errors import InputError
from opinion.web import templating
from opinion.web.addresses import Address
from opinion.web.replies.reference import endpoints
from opinion.web.server import workers
from opinion.web.site import Site, View
from opinion.web.views.overview import about, overview
from opinion.web.views.products import compare, product, products
from opinion.web.views.reviews import reviews
from opinion.web.views.table import table
from opinion.web.views.themes import theme, themes

_VIEWS: dict[str, Callable[[Site, Address], View]] = {
    "/": overview,
    "/products": products,
    "/product": product,
    "/compare": compare,
    "/themes": themes,
    "/theme": theme,
    "/table": table,
    "/reviews": reviews,
    "/about": about,
}


def add(router: APIRouter, site: Callable[[], Site] | None, served: Sequence[str]) -> None:
    async def page(request: Request) -> Response:
        try:
            return await workers.in_turn(request, lambda: made(request))
        except workers.Busy as busy:
            reply = _shown(request, "busy", busy.status_code)
            reply.headers.update(busy.headers or {})
            return reply

    def made(request: Request) -> Response:
        if site is None:
            return _shown(request, "api_only", 200, served=served)
        at = Address(request.scope["route"].path, tuple(request.query_params.multi_items()))
        now = site()
        view = _VIEWS[at.path]
        try:
            values = now.view(view, at)
        except InputError as error:
            return _shown(request, "refusal", 400, at=at, refusal=error.message, **now.frame)
        return _shown(request, view.__name__, 200, **{"at": at} | now.frame | values)

    for path in _VIEWS if site else ["/"]:
        router.add_api_route(path, page, methods=["GET", "HEAD"], include_in_schema=False)
    router.add_api_route("/docs", _reference, include_in_schema=False)


def not_found(request: Request) -> Response:
    return _shown(request, "not_found", 404)


def _reference(request: Request) -> Response:
    return _shown(request, "api", 200, endpoints=endpoints(request.app.openapi()))


def _shown(request: Request, name: str, status: int, /, **values: Any) -> Response:
    editing = getattr(request.state, "editing", None)
    return HTMLResponse(templating.render(f"pages/{name}.html", editing=editing, **values), status)
