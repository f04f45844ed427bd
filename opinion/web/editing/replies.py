"""What the editing routes share: what they are given, and how they answer and refuse."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Header, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.routing import APIRoute

from corpora.errors import InputError
from corpora.messages import Message
from opinion.web import templating
from opinion.web.addresses import Address
from opinion.web.editing import wording
from opinion.web.editing.editor import Editor, Writer
from opinion.web.editing.shelf import NoModel
from opinion.web.server import api


def _editor(request: Request) -> Editor:
    return request.app.state.editor


def _writer(request: Request, opinion_model: Annotated[str, Header()]) -> Writer:
    """The header has the id of the model that the page shows."""
    return _editor(request).writer(opinion_model)


TheEditor = Annotated[Editor, Depends(_editor)]
TheWriter = Annotated[Writer, Depends(_writer)]
Field = Annotated[str, Body(embed=True)]
Done = dict[str, Any]


class _Route(APIRoute):
    """It tells of a mistake in the words of the pages, and not in those of the API."""

    def get_route_handler(self) -> Callable[[Request], Awaitable[Response]]:  # type: ignore[override]
        handle = super().get_route_handler()

        async def handler(request: Request) -> Response:
            try:
                return await handle(request)
            except NoModel:
                raise
            except InputError as error:
                return api.refusal(400, wording.worded(error.message), [])
            except OSError as error:
                return api.refusal(507, wording.of_failure(error), [])

        return handler


def new_router() -> APIRouter:
    return APIRouter(route_class=_Route, include_in_schema=False)


def done(messages: Iterable[Message] = (), go: str | None = None) -> Done:
    """The page goes to that address, or else loads again, and shows the messages there."""
    return {"said": list(map(wording.said, messages)), "go": go}


def page(request: Request, template: str, status: int = 200, /, **values: Any) -> Response:
    """In the app's frame, if there is a model."""
    editing = request.state.editing
    frame = _editor(request).shelf.site().frame if editing.folder else {}
    at = Address(request.url.path, request.query_params.multi_items())
    return HTMLResponse(
        templating.render(template, editing=editing, at=at, **frame | values), status
    )
