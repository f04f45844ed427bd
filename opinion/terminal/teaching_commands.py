"""The commands that teach a model. Each parses, calls the library and prints."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Typer

from corpora.errors import InputError
from opinion.terminal import options as o
from opinion.terminal.options import Format, text

app = Typer()
log = logging.getLogger(__name__)


@app.command()
def codebook(
    model: o.ModelFolder,
    file: Annotated[
        str | None, Argument(metavar="FILE", help="A codebook to adopt, or - for stdin.")
    ] = None,
    out: Annotated[str | None, text("--out", "FILE", "Write it as CSV, for a spreadsheet.")] = None,
    cluster: o.Cluster = None,
    encoding: o.Encoding = None,
    form: o.AsFormat = Format.table,
) -> None:
    """Print the themes as a codebook, or adopt an edited one and count again.

    A row has a name, and perhaps a side (complaint or praise), a description, examples between |,
    and a parent. A row without a side is an aspect.

    Example: opinion codebook --out codebook.csv --model shop
    """
    from corpora.output import check_output, write_sheet
    from opinion.model import Model
    from opinion.terminal import layouts, printing, progress_bars

    opened = Model(model)
    opened.evidence.require_clauses()
    if out is not None:
        check_output(out, [*opened.store.paths, *([Path(file)] if file else [])])
    if file is not None:
        from opinion.pipeline.teaching.codebook import set_codebook

        with progress_bars.progress() as progress:
            opened = set_codebook(
                file, model, cluster=cluster, reading=o.reading(encoding), progress=progress
            )
    if out is None:
        printing.show(opened.entries.answer(), form, layouts.CODEBOOK)
    else:
        write_sheet(out, opened.codebook())
        log.info("Wrote %s.", out)


@app.command()
def teach(
    model: o.ModelFolder,
    file: Annotated[
        str | None, Argument(metavar="FILE", help="A table with review_id and themes.")
    ] = None,
    ask: Annotated[
        int | None, text("--ask", "N", "Write the N reviews that would teach most.")
    ] = None,
    check: Annotated[
        int | None, text("--check", "N", "Write a random sample, to measure the error.")
    ] = None,
    out: Annotated[str | None, text("--out", "FILE", "The CSV file for those reviews.")] = None,
    llm: Annotated[
        str | None,
        text("--llm", "URL", "Let a language model teach: an OpenAI-compatible address."),
    ] = None,
    llm_model: Annotated[
        str | None, text("--llm-model", "NAME", "Its name, or that of one that labelled the FILE.")
    ] = None,
    budget: Annotated[
        int | None, text("--budget", "N", "The most reviews to send it; 1,000 by default.")
    ] = None,
    cluster: o.Cluster = None,
    encoding: o.Encoding = None,
) -> None:
    """Learn from labelled reviews, or choose reviews to label.

    Example: opinion teach --ask 100 --out ask.csv --model shop
    """
    from opinion.pipeline.teaching import labelling
    from opinion.terminal import progress_bars

    if sum(one is not None for one in (file, ask, check, llm)) != 1:
        raise InputError("Give one of a FILE, --ask N, --check N and --llm URL.")
    writes_reviews = ask is not None or check is not None
    if writes_reviews != (out is not None):
        raise InputError("--ask and --check need --out FILE, and nothing else takes it.")
    if (llm is not None and llm_model is None) or (llm is None and budget is not None):
        raise InputError("--llm needs --llm-model NAME, and --budget goes only with --llm.")
    if out is not None:
        _write_reviews(model, ask, check, out)
        return
    with progress_bars.progress() as progress:
        if file is not None:
            labelling.teach(
                file,
                model,
                llm_model=llm_model,
                cluster=cluster,
                reading=o.reading(encoding),
                progress=progress,
            )
        elif llm is not None and llm_model is not None:
            from opinion.pipeline.teaching.llm import BUDGET, teach_with_llm

            most = BUDGET if budget is None else budget
            teach_with_llm(llm, llm_model, model, budget=most, cluster=cluster, progress=progress)


def _write_reviews(model: str, ask: int | None, check: int | None, out: str) -> None:
    from corpora.output import check_output, write_sheet
    from opinion.model import Model
    from opinion.pipeline.teaching import labelling
    from opinion.terminal import progress_bars

    opened = Model(model)
    check_output(out, opened.store.paths)
    labelling.require_no_new_labels(out, opened)
    with progress_bars.working("Choosing reviews"):
        sheet = labelling.check(check or 0, model) if ask is None else labelling.ask(ask, model)
    write_sheet(out, sheet)
    log.info("Wrote %s.", out)
