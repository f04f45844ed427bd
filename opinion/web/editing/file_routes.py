"""From a file to a model: the upload, its columns, and the training."""

import shutil
from typing import Any

from fastapi import Request, Response
from starlette.requests import ClientDisconnect

from corpora.errors import DamagedRow, InputError
from corpora.limits import UPLOAD_BYTES
from corpora.messages import Caution, Message, Parameter
from corpora.reading.folders import SAMPLES
from opinion.web import templating
from opinion.web.editing import wording
from opinion.web.editing.files.uploads import Options, Upload
from opinion.web.editing.replies import Done, Field, TheEditor, done, new_router, page
from opinion.web.editing.shelf import id_of
from opinion.web.server.guard import TOO_LARGE_UPLOAD, UPLOAD

FILES = "/edit/files"
REVIEWS_SHOWN = 3  # enough to see that the columns were read rightly

router = new_router()


@router.get(FILES)
def files(request: Request, editor: TheEditor) -> Response:
    """Whichever step is due, so that loading the page again loses nothing."""
    upload, shelf = editor.upload, editor.shelf
    if editor.is_training:
        return page(request, "editing/training.html", job=editor.job)
    if upload is not None and upload.is_complete:
        return page(request, "editing/columns.html", **_columns(upload))
    others = {id_of(one): one for one in shelf.models() if one != shelf.folder}
    limit = {"most_bytes": UPLOAD_BYTES, "too_large": TOO_LARGE_UPLOAD}
    return page(request, "editing/files.html", shelf=shelf, others=others, **limit)


@router.post("/edit/begin")
def begin(editor: TheEditor, into: Field = "") -> dict[str, str]:
    return {"upload": editor.new_upload(into).id}


@router.post(UPLOAD)
async def receive(request: Request, editor: TheEditor, upload: str, name: str) -> Done:
    """The body is the file. If any is refused or cut short, all are deleted."""
    own = editor.waiting(upload)
    try:
        room = UPLOAD_BYTES - own.size
        with own.new_file(name).open("wb") as file:
            async for chunk in request.stream():
                if file.tell() + len(chunk) > room:
                    raise InputError(TOO_LARGE_UPLOAD)
                file.write(chunk)
    except BaseException as error:
        editor.discard(own)
        if not isinstance(error, ClientDisconnect):
            raise
    return done()


@router.post("/edit/sample")
def sample(editor: TheEditor) -> Done:
    upload = editor.new_upload("")
    shutil.copyfile(SAMPLES / "reviews.csv", upload.new_file("sample.csv"))
    upload.look_first()
    note = Message("The sample is model-written: its products, reviews and ratings are invented.")
    return done([note], FILES)


@router.post("/edit/look")
def look(editor: TheEditor, upload: Field) -> Done:
    """A file that no choice on the page could mend is refused, and deleted at once."""
    own = editor.waiting(upload)
    own.look_first()
    problem = own.seen.problem
    if problem and own.seen.rows.empty and not _with_remedy(problem).parameters:
        editor.discard(own)
        raise InputError(own.without_paths(wording.worded(problem.message)))
    return done(go=FILES)


@router.post("/edit/column")
def choose(editor: TheEditor, upload: Field, column: Field, role: Field) -> Done:
    own = editor.waiting(upload)
    own.look(own.choices.with_role(own.seen, column, role), own.options)
    return done()


@router.post("/edit/options")
def set_options(editor: TheEditor, upload: str, options: Options) -> Done:
    own = editor.waiting(upload)
    own.look(own.choices, options)
    return done()


@router.post("/edit/discard")
def discard(editor: TheEditor, upload: Field) -> Done:
    editor.discard(editor.waiting(upload))
    return done(go=FILES)


@router.post("/edit/train")
def train(editor: TheEditor, upload: str, options: Options) -> Done:
    editor.waiting(upload).options = options
    editor.train(upload)
    return done(go=FILES)


@router.post("/edit/progress")
def progress(editor: TheEditor) -> dict[str, Any]:
    """The training's step and how far it has come or, once it has ended, where to go."""
    job = editor.job
    if job is not None and job.is_running:
        return job.progress
    if job is None or not job.succeeded:
        stopped = Message("Cancelled. Nothing was saved, and the file has been deleted.")
        return done([stopped] if job is not None and job.cancelled else [], FILES)
    saved = wording.said(Message("The model is saved in {}.", job.folder))
    return {"said": [*job.said, saved], "go": "/"}


@router.post("/edit/cancel")
def cancel(editor: TheEditor) -> dict[str, Any]:
    editor.cancel()
    return progress(editor)


@router.post("/edit/open")
def open_model(editor: TheEditor, model: Field) -> Done:
    editor.open(model)
    return done(go="/")


def _columns(upload: Upload) -> dict[str, Any]:
    seen = upload.seen
    problem = upload.failure
    if seen.problem:
        problem = upload.without_paths(wording.worded(_with_remedy(seen.problem)))
    # Which columns are used is on the page already.
    notices = [one for one in seen.notices if isinstance(one, Caution)]
    reviews = [] if seen.reviews is None else templating.records(seen.reviews[:REVIEWS_SHOWN])
    return {
        "upload": upload,
        "columns": upload.choices.columns(seen, upload.kept),
        "roles": wording.ROLES,
        "reviews": reviews,
        "problem": problem,
        "cautions": [upload.without_paths(wording.worded(one)) for one in notices],
    }


def _with_remedy(problem: InputError) -> Message:
    if isinstance(problem, DamagedRow):
        return Message(
            "{} ({} passes over such rows.)", problem.message, Parameter("skip_bad_rows")
        )
    return problem.message
