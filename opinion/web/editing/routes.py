"""The editing routes assembled. They lie under /edit/, where the guard asks more of a request."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from opinion.web import templating
from opinion.web.editing import file_routes, label_routes, theme_routes
from opinion.web.editing.editor import Editor
from opinion.web.editing.shelf import NoModel
from opinion.web.server import api

_ASSETS = {
    "editing.css": "text/css",
    "editing.js": "text/javascript",
    "files.js": "text/javascript",
    "label.js": "text/javascript",
}


def add(app: FastAPI, editor: Editor) -> None:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        try:
            yield
        finally:
            editor.close()

    router = APIRouter(lifespan=lifespan)
    router.add_api_route("/edit/assets/{name}", _asset, include_in_schema=False)
    for own in (router, file_routes.router, theme_routes.router, label_routes.router):
        app.include_router(own)
    app.exception_handler(NoModel)(_without_model)
    app.state.editor = editor


async def _asset(name: str) -> Response:
    if name not in _ASSETS:
        raise HTTPException(404)
    return Response(templating.asset(f"editing/{name}"), media_type=_ASSETS[name])


def _without_model(request: Request, error: NoModel) -> Response:
    if request.url.path.startswith("/api/"):
        return api.refusal(409, str(error), [])
    return RedirectResponse(file_routes.FILES, 303)
