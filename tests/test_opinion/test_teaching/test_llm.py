"""Against a mock on loopback, which answers from the planted key."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import planted
import pytest
import user

import opinion
from corpora.errors import InputError
from opinion.pipeline.teaching import chat

pytest.importorskip("openai")
WORDS = {"leak": "Leaks, drips", "rust": "Corrosion", "nois": "Too loud", "clean": "Cleaning"}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        mock, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        data = json.loads(body["messages"][1]["content"])
        with mock.lock:
            mock.requests.append((self.headers["Authorization"], data))
            fault = mock.fault(len(mock.requests), body)
        if fault == "silence":
            threading.Event().wait(0.5)
            return
        content = fault if isinstance(fault, str) else json.dumps(mock.answer(data))
        reply = json.dumps({"choices": [{"message": {"role": "assistant", "content": content}}]})
        self.send_response(fault if isinstance(fault, int) else 200)
        for header in {
            "Content-Type": "application/json",
            "retry-after-ms": "1",
            "Location": "/v2",
        }.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(reply.encode())

    def log_message(self, *_):
        pass


class Mock(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.lock = f"http://127.0.0.1:{self.server_port}/v1", threading.Lock()
        self.requests, self.fault = [], lambda number, body: None

    def answer(self, data):
        if "clusters" in data:
            leaks = [one["id"] for one in data["clusters"] if "leak" in one["name"]]
            entry = {"name": WORDS["leak"], "description": "It leaks.", "side": "complaint"}
            bad = [{"name": "x" * 500, "description": "", "side": "complaint"}, {"name": 3}]
            return {"entries": [entry | {"clusters": [*leaks, "c999"]}, *bad], "drop": ["p1", "zz"]}
        names = [one["name"] for one in data["codebook"]]
        return {
            number: [name for word, name in WORDS.items() if word in text.lower() and name in names]
            for number, text in data["reviews"].items()
        }

    @property
    def texts(self):
        return [text for _, data in self.requests for text in data.get("reviews", {}).values()]


@pytest.fixture
def mock(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    with Mock() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_it_labels_and_checks_within_the_budget(mock, own, corpus):
    done = user.run(
        "teach", "--llm", mock.url, "--llm-model", "tiny", "--budget", 150, "--model", own
    )
    assert done.returncode == 0, done.stderr
    assert (
        done.stderr.startswith("Sending up to 150 reviews") and f"tiny at {mock.url}" in done.stderr
    )
    assert len(mock.texts) == 150 and {key for key, _ in mock.requests} == {"Bearer sk-secret"}
    assert not any(b"sk-secret" in content for content in user.snapshot(own).values())

    model = opinion.Model(own)
    assert (len(model.check.labels.teaching), len(model.check.sample)) == (105, 45)
    answer = model.answer(opinion.ThemeQuery())
    assert (answer.rows["checked_by"][0], answer.rows["precision"][0]) == ("tiny", 1)
    assert "labelled by the language model tiny" in " ".join(map(str, answer.notices))


def test_it_writes_a_codebook_from_valid_entries_alone(mock, kettles, own_kettles, having, notices):
    model = opinion.teach_with_llm(mock.url, "tiny", own_kettles, budget=100, notify=notices)
    before, after = (one.codebook().set_index("theme_id")["name"] for one in (kettles, model))
    assert set(after) - set(before) == {"Leaks, drips"}
    assert set(before.index.difference(after.index)) == {
        "p1",
        *before.index[before.str.contains("leak")],
    }
    assert (
        len(having(model, "Leaks, drips")) == (planted.kettle_corpus()["planted"] == "leak").sum()
    )
    data = mock.requests[0][1]
    shown = sum(len(one["passages"]) for one in data["clusters"]) + len(data["unexplained"])
    assert 0 < shown <= 20 and notices["llm_labelled"].facts["sent"] <= 100


def test_faults_lose_no_label_and_a_persons_label_stands(mock, own, corpus, having, monkeypatch):
    monkeypatch.setattr(chat, "TIMEOUT", 0.4)
    leak = corpus["review_id"][corpus["planted"] == "leak"].iloc[0]
    opinion.teach(pd.DataFrame({"review_id": [leak], "themes": "Too loud"}), own)
    obeyed = json.dumps({"1": ["Hacked"], "2": "Corrosion", "99": ["Corrosion"]})
    faults = {2: 429, 4: 500, 6: "no JSON", 8: obeyed, 10: "silence"}
    mock.fault = lambda number, body: faults.get(number, 401 if number > 30 else None)
    with pytest.raises(InputError, match="refused the key"):
        opinion.teach_with_llm(mock.url, "tiny", own)
    kept = len(opinion.Model(own).check.labels.teaching)
    assert 200 < kept < 300

    mock.requests, mock.fault = [], lambda number, body: 400 * ("response_format" in body) or None
    model = opinion.teach_with_llm(mock.url, "tiny", own)
    assert len(set(mock.texts)) <= len(corpus) - kept
    assert model.check.labels.teaching["by"].value_counts().to_dict() == {"tiny": 449, "person": 1}
    assert leak in having(model, "Too loud") - having(model, "Leaks, drips")
    assert having(model, "Corrosion") == set(corpus["review_id"][corpus["planted"] == "rust"])


def test_a_person_can_check_what_it_labelled(mock, own, corpus):
    mock.answer = lambda data: {number: ["Corrosion"] for number in data["reviews"]}
    opinion.teach_with_llm(mock.url, "tiny", own)
    sheet, truth = opinion.check(150, own), planted.true_labels(corpus)
    model = opinion.teach(sheet.assign(themes=truth[sheet["review_id"]].array), own)
    row = model.themes().set_index("name").loc["Corrosion"]
    assert row["reviews"] > 300 and row["precision"] < 0.2 and row["checked_by"] == "person"
    assert row["low"] <= (corpus["planted"] == "rust").sum() <= row["high"] < 70


@pytest.mark.parametrize(("fault", "problem"), [(307, "status 307"), ("{}", "no valid label")])
def test_a_server_that_never_helps_is_left_soon(mock, own, fault, problem):
    mock.fault = lambda number, body: fault
    with pytest.raises(InputError, match=problem):
        opinion.teach_with_llm(mock.url, "tiny", own)
    assert len(mock.requests) < 15 and opinion.Model(own).check.labels.table.empty


def test_an_address_is_shown_without_its_password():
    assert (
        chat.Chat("https://me:word@example.org/v1?key=1", "m").address == "https://example.org/v1"
    )
    with pytest.raises(InputError, match="is an address"):
        chat.Chat("localhost:11434", "m")
