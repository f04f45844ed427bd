"""Training in a process of its own, since only a process can be stopped at any moment.

It reads its order from standard input, and writes a line of JSON for each thing that happens.
"""

import json
import os
import shutil
import sys
from threading import Thread
from typing import Any


def main() -> None:
    order = json.loads(sys.stdin.readline())
    channel = sys.stdout
    sys.stdout = sys.stderr  # so that what a library prints doesn't mix with the events
    Thread(target=_end_with_server, args=(order["upload"],), daemon=True).start()

    def tell(**event: Any) -> None:
        channel.write(json.dumps(event) + "\n")
        channel.flush()

    from corpora.errors import InputError
    from corpora.reading.sources import Reading
    from opinion.pipeline import training
    from opinion.storage import history
    from opinion.web.editing import wording

    change, arguments = order["change"], order["arguments"]
    arguments |= {
        "reading": Reading(**arguments["reading"]),
        "progress": lambda step, done, total: tell(step=step, done=done, total=total),
        "notify": lambda notice: tell(kind=notice.kind, said=wording.said(notice)),
    }
    try:
        if change:
            with history.recorded(change):
                training.update(**arguments)
        else:
            training.train(**arguments)
        tell(failure="")
    except InputError as error:
        tell(failure=wording.worded(error.message))
    except OSError as error:
        tell(failure=wording.of_failure(error))
    os._exit(0)  # an ordinary exit would wait for the threads of a pass that has failed


def _end_with_server(upload: str) -> None:
    """Its end of the pipe closes even if it is killed."""
    sys.stdin.read()
    shutil.rmtree(upload, ignore_errors=True)
    os._exit(1)


if __name__ == "__main__":
    main()
