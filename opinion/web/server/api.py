"""The JSON API: each command's answer as rows and notices, and each mistake as one message."""

import json
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain
from types import GenericAlias
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlencode

from fastapi import APIRouter, Body, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, create_model
from starlette.types import ASGIApp, Receive, Scope, Send

from corpora.errors import InputError
from opinion.web.replies import bodies
from opinion.web.replies.rows import Row
from opinion.web.server import workers
from opinion.web.server.parameters import Parameters
from opinion.web.wording import NAMES, in_api

JSON = "application/json"


class Told(BaseModel):
    """What was understood or left out. Go by `kind` and `facts`, not by the words."""

    kind: str
    caution: bool
    message: str
    facts: dict[str, Any]


class Refusal(BaseModel):
    error: str
    parameters: list[str]


def add(
    router: APIRouter, kind: type[Parameters], model: Callable[[], Any], method: str = "GET"
) -> None:
    """Add the endpoint that takes this `kind` of parameters, and asks what `model` gives."""

    def begun(parameters: Parameters) -> Iterator[str]:
        """With its first piece made, so that a mistake is found before a status is sent."""
        batches = parameters.batches(model())
        if parameters.is_csv:
            pieces = bodies.as_csv(batches, kind.text_fields, parameters.download is not None)
        else:
            pieces = bodies.as_json(batches, kind.text_fields)
        return chain([next(pieces)], pieces)

    async def endpoint(request: Request, parameters: Parameters) -> Response:
        body = workers.in_turns(await workers.in_turn(request, lambda: begun(parameters)))
        if parameters.is_csv:
            named = bodies.attachment(parameters.download or kind.command)
            return StreamingResponse(body, 200, named, "text/csv")
        return StreamingResponse(body, media_type=JSON)

    endpoint.__annotations__["parameters"] = Annotated[kind, Query() if method == "GET" else Body()]
    router.add_api_route(
        f"/api/{kind.command}",
        endpoint,
        methods=[method],
        name=kind.command,
        description=kind.__doc__,
        responses={
            200: {"model": reply_of(kind.row), "content": {"text/csv": {}}},
            "4XX": {"model": Refusal},
            503: {"model": Refusal, "description": "Too many requests are waiting."},
        },
    )


@cache
def reply_of(row: type[Row]) -> type[BaseModel]:
    name = row.__name__.replace("Row", "Reply")
    rows: Any = GenericAlias(list, row)
    return create_model(name, rows=(rows, ...), notices=(list[Told], ...))


def refusal(status: int, error: str, parameters: list[str], headers: Any = None) -> Response:
    return Response(json.dumps({"error": error, "parameters": parameters}), status, headers, JSON)


def refuse_input(error: InputError) -> Response:
    names = [NAMES.get(one.name, one.name) for one in error.message.parameters]
    return refusal(400, error.message.worded(in_api), names)


def refuse_invalid(error: RequestValidationError) -> Response:
    first = error.errors()[0]
    name = next((part for part in first["loc"][1:] if isinstance(part, str)), "body")[:80]
    problem = "there is no such parameter" if first["type"] == "extra_forbidden" else first["msg"]
    return refusal(400, f"`{name}`: {problem}. /docs describes the API.", [name])


class AsTyped:
    """Takes parameters as people write flags: `min-reviews`, a bare `worst`, an empty `city=`."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        parts = scope.get("query_string", b"").decode(errors="replace").split("&")
        query = "&".join(part if "=" in part else f"{part}=true" for part in parts if part)
        pairs = [
            (NAMES.get(name, name.replace("-", "_")), value)
            for name, value in parse_qsl(query, keep_blank_values=True)
            if value.strip() or name == "text"
        ]
        await self._app({**scope, "query_string": urlencode(pairs).encode()}, receive, send)
