"""A language model at an OpenAI-compatible address, which answers in JSON."""

import json
import os
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from corpora.errors import InputError, missing_extra
from corpora.messages import Parameter

KEY_VARIABLE = "OPENAI_API_KEY"
TIMEOUT = 180  # seconds; a local model on a CPU may take minutes over one batch
RETRIES = 3  # after a rate limit, a time-out or a server's error, each after a longer wait


class Unanswered(Exception):
    """This request got no usable reply, though another may."""


class Chat:
    def __init__(self, url: str, model: str) -> None:
        try:
            import openai
        except ImportError as error:
            raise missing_extra("llm") from error
        self.model = model
        self.address = _without_secrets(url)
        self._openai = openai
        self._client = openai.OpenAI(
            base_url=url,
            api_key=os.environ.get(KEY_VARIABLE) or "none",  # a local server asks for none
            timeout=TIMEOUT,
            max_retries=RETRIES,
            # The text goes where the user was told that it would, and nowhere else.
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )
        self._strict = True

    def ask(self, instructions: str, data: object, schema: dict[str, Any]) -> dict[str, Any]:
        """`data` is sent apart from the instructions. The reply may still break the `schema`."""
        messages = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": json.dumps(data, ensure_ascii=False)},
        ]
        text = self._reply(messages, schema)
        try:  # without a schema, models like to put their JSON in a fence, or after their thoughts
            text = text.rpartition("</think>")[2]
            return dict(json.loads(text[text.index("{") : text.rindex("}") + 1]))
        except (ValueError, RecursionError) as error:
            raise Unanswered("its reply was not JSON") from error

    def _reply(self, messages: list[Any], schema: dict[str, Any]) -> str:
        openai, strict = self._openai, self._strict
        form = {
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": True, "schema": schema},
        }
        options: dict[str, Any] = {"response_format": form, "temperature": 0} if strict else {}
        try:
            reply = self._client.chat.completions.create(
                model=self.model, messages=messages, **options
            )
            return reply.choices[0].message.content + ""  # a TypeError, if it is no text
        except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
            if not strict:
                raise Unanswered(f"it refused the request (status {error.status_code})") from None
            self._strict = False  # some services take no schema, and some no temperature
            return self._reply(messages, schema)
        except (openai.RateLimitError, openai.InternalServerError) as error:
            raise Unanswered(f"it kept answering with status {error.status_code}") from None
        except openai.APIStatusError as error:
            # Its own message is left out, for that may repeat the key.
            raise self._refusal(error.status_code) from None
        except openai.APIConnectionError as error:
            timed_out = isinstance(error, openai.APITimeoutError)
            raise Unanswered("it timed out" if timed_out else "nothing answers there") from None
        except (openai.APIError, ValueError, TypeError, AttributeError, IndexError) as error:
            raise Unanswered("its reply had no message") from error

    def _refusal(self, status: int) -> InputError:
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            return InputError(
                "{} refused the key (status {}). Set {}.", self.address, status, KEY_VARIABLE
            )
        template = "{} answered with status {}. Check {}, which often ends in /v1, and {}."
        return InputError(template, self.address, status, Parameter("llm"), Parameter("llm_model"))


def _without_secrets(url: str) -> str:
    refusal = InputError("{} is an address such as http://localhost:11434/v1.", Parameter("llm"))
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise refusal
    except ValueError:
        raise refusal from None
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
