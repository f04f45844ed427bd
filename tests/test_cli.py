import csv
import io
import subprocess
import sys

import pandas as pd
import planted
import pytest
import user

from corpora import SAMPLES


@pytest.fixture(scope="module")
def model(shop):
    return "--model", shop.store.folder


def test_the_demo_ranks_and_ends_with_a_passion_query_within_80_columns():
    done = user.run("demo")
    assert "model-written" in done.stderr and "invented" in done.stderr
    assert done.stdout.index("Larkwave Studio") < done.stdout.index("Florence")
    assert max(map(len, done.stdout.splitlines())) <= 80


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        ("query", "rank product_id title category score low high reviews"),
        ("score --text great", "text score polarity"),
        ("words", "word tag weight count"),
        ("evaluate --no-rivals", "method auc balanced_accuracy"),
        ("aspects H1 H2", "product_id aspect score mentions quote"),
        ("endorsements", "city passion count"),
    ],
)
def test_the_fields_that_scripts_depend_on(model, command, fields):
    assert user.rows(*command.split(), *model)[0].keys() >= set(fields.split())


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        ("normalize vino", "query passion how confidence wanted"),
        ("cities", "rank city score total"),
        ("venues", "rank venue_id name score why"),
        ("orders", "rank vendor_id score why"),
        ("ads", "rank ad_id score why"),
    ],
)
def test_the_recommenders_run_on_their_samples(command, fields):
    assert user.rows(*command.split())[0].keys() >= set(fields.split())


def test_score_keeps_every_row_and_column_and_renames_a_clash(model):
    text = "id,Score,review\n007,5,Wonderful sound\nNA,1,\n8,1,Awful\n"
    found = user.rows("score", "-", *model, stdin=text)
    assert [(r["id"], r["input_Score"], r["polarity"]) for r in found] == [
        ("007", "5", 1),
        ("NA", "1", 0),
        ("8", "1", -1),
    ]
    assert found[1]["score"] is None


def test_half_an_emoji_is_scored(model):
    assert user.rows("score", "-", *model, stdin=r'{"text": "great \ud83d"}')[0]["polarity"] == 1


def test_review_text_is_inert(tmp_path):
    text = "=HYPERLINK(1) the \x1b]0;x\x07\x9b2J [bold]strap[/bold] is awful"
    hostile = pd.DataFrame({"product_id": "\x1b[31m[red]x", "user_id": list("abc"), "text": text})
    pd.concat([planted.corpus(), hostile]).to_csv(path := tmp_path / "r.csv", index=False)
    model = "--model", tmp_path / "m"
    user.output("train", path, *model)
    shown = user.output("query", *model) + user.output("score", "--text", text, *model)
    shown += user.run("query", "--category", "\x1b[2J", *model).stderr
    assert "[bold]strap[/bold]" in shown and "[red]x" in shown
    assert not {"\x1b", "\x07", "\x9b"} & set(shown)
    (row,) = csv.DictReader(
        io.StringIO(user.output("score", "--text", text, *model, "--format", "csv"))
    )
    assert row["text"] == "'" + text and float(row["score"]) < 0


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("text\n", "no reviews"),
        ("a,b\n1,2\n", "--column text="),
        ("text\nGreat\nBad\n", "too little text"),
    ],
)
def test_training_mistakes_get_one_message(file, tmp_path, content, message):
    assert message in user.error("train", file("r.csv", content), "--model", tmp_path / "m")
    assert not (tmp_path / "m").exists()


def test_a_folder_that_is_no_model_says_what_to_do(tmp_path):
    assert "opinion train" in user.error("query", "--model", tmp_path)


def test_a_missing_extra_says_how_to_install_it(tmp_path):
    program = "import sys, cli; sys.modules['distributed'] = None; cli.main()"
    arguments = ["train", SAMPLES / "reviews.csv", "--model", "m", "--cluster", "local"]
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True, cwd=tmp_path
    )
    assert done.stderr.endswith('pip install ".[cluster]"\n')


def test_a_closed_pipe_ends_quietly(model, file):
    path = file("many.txt", "The sound is great\n" * 30_000)
    command = [user.COMMAND, "score", path, *model]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"score" in process.stdout.readline()
        process.stdout.close()
        assert b"rror" not in process.stderr.read()


@pytest.mark.parametrize(
    ("arguments", "unneeded"),
    [
        ("--help", "pandas numpy"),
        ("cities Wine,Museums", "nltk sklearn scipy"),
        ("query", "nltk gensim sklearn scipy"),
    ],
)
def test_commands_import_only_what_they_need(model, arguments, unneeded):
    done = user.run(
        *arguments.split(), *(model if arguments == "query" else ()), PYTHONPROFILEIMPORTTIME="1"
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "typer" in imported and not imported & set(unneeded.split())


def test_version_and_completion():
    assert user.output("--version").startswith("opinion 0.")
    completing = {
        "_OPINION_COMPLETE": "complete_bash",
        "COMP_WORDS": "opinion qu",
        "COMP_CWORD": "1",
    }
    assert user.output(**completing).split() == ["query"]


def test_binary_values_stay_apart_and_come_out_as_text(shop, tmp_path):
    table = {
        "text": [b"great", b"awful"],
        "sku": [b"\xff\x01", b"\xfe\x01"],
        "tags": [[b"\x80"]] * 2,
    }
    pd.DataFrame(table).to_parquet(tmp_path / "a.parquet")
    rows = user.rows("score", tmp_path / "a.parquet", "--model", shop.store.folder)
    assert [(row["sku"], row["tags"], row["polarity"]) for row in rows] == [
        ("ff01", ["80"], 1),
        ("fe01", ["80"], -1),
    ]


@pytest.mark.parametrize("closing", [">&-", "| true", "<&-"])
def test_a_closed_stream_is_no_crash(shop, closing):
    source = "-" if "<" in closing else SAMPLES / "reviews.csv"
    line = f"{user.COMMAND} score {source} --model {shop.store.folder} {closing}"
    said = subprocess.run(["sh", "-c", line], capture_output=True, text=True).stderr
    assert "Traceback" not in said and "Exception" not in said
    assert ("standard input" in said) == (source == "-")
