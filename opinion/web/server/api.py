"""The JSON API: each command's answer as rows and notices, and each mistake as one message."""

import json
from collections.abc import Callable
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlencode

from fastapi import APIRouter, Body, Query, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.types import ASGIApp, Receive, Scope, Send

from corpora.cells.values import plain
from corpora.errors import InputError
from corpora.messages import Caution, Message, Notice
from corpora.output import to_csv, to_json
from opinion.answers.text_fields import flat, with_text
from opinion.web.server.parameters import Parameters
from opinion.web.wording import NAMES, in_api

JSON = "application/json"


class Told(BaseModel):
    """What was understood or left out. Go by `kind` and `facts`, not by the words."""

    kind: str
    caution: bool
    message: str
    facts: dict[str, Any]


class Reply(BaseModel):
    rows: list[dict[str, Any]]
    notices: list[Told]


class Refusal(BaseModel):
    error: str
    parameters: list[str]


def add(
    router: APIRouter, kind: type[Parameters], model: Callable[[], Any], method: str = "GET"
) -> None:
    def endpoint(parameters: Parameters) -> Response:
        answer, fields = parameters.answer(model()), kind.text_fields
        if parameters.format == "csv":
            saved = {"Content-Disposition": f'attachment; filename="{kind.command}.csv"'}
            return Response(to_csv(flat(answer.rows, fields)), 200, saved, "text/csv")
        notices = json.dumps(list(map(_told, answer.notices)), default=plain)
        rows = to_json(with_text(answer.rows, fields))
        return Response(f'{{"rows":{rows},"notices":{notices}}}', media_type=JSON)

    endpoint.__annotations__["parameters"] = Annotated[kind, Query() if method == "GET" else Body()]
    router.add_api_route(
        f"/api/{kind.command}",
        endpoint,
        methods=[method],
        name=kind.command,
        description=kind.__doc__,
        responses={200: {"model": Reply, "content": {"text/csv": {}}}, "4XX": {"model": Refusal}},
    )


def refusal(status: int, error: str, parameters: list[str], headers: Any = None) -> Response:
    return Response(json.dumps({"error": error, "parameters": parameters}), status, headers, JSON)


def refuse_input(error: InputError) -> Response:
    names = [NAMES.get(one.name, one.name) for one in error.message.parameters]
    return refusal(400, error.message.worded(in_api), names)


def refuse_invalid(error: RequestValidationError) -> Response:
    first = error.errors()[0]
    name = next((part for part in first["loc"][1:] if isinstance(part, str)), "body")[:80]
    problem = "there is no such parameter" if first["type"] == "extra_forbidden" else first["msg"]
    return refusal(400, f"`{name}`: {problem}. /openapi.json describes the API.", [name])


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


def _told(notice: Notice) -> dict[str, Any]:
    facts = {name: fact for name, fact in notice.facts.items() if not isinstance(fact, Message)}
    caution, message = isinstance(notice, Caution), notice.worded(in_api)
    return {"kind": notice.kind, "caution": caution, "message": message, "facts": facts}
