"""The shape of the source: which way imports run, and who may speak to a terminal."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# A module imports only from its own layer and from earlier ones.
LAYERS = """
corpora.limits corpora.progress corpora.messages corpora.errors corpora.spelling corpora.language
corpora.wordnet corpora.build_hook corpora.reexports corpora.intents
corpora.cells corpora.reading corpora.output corpora.schemas corpora.layouts
opinion.arrays opinion.statistics opinion.tuning opinion.settings opinion.text opinion.polarity
opinion.embeddings opinion.words opinion.requests
opinion.storage opinion.evidence opinion.themes opinion.needs opinion.answers opinion.in_memory
opinion.model opinion.agreement opinion.pipeline
opinion.scoring opinion.estimator opinion.evaluation opinion.web opinion.terminal
recsys.metrics recsys.geography recsys.conditional_logit recsys.reasons recsys.stored
recsys.review_models recsys.item_weights recsys.baselines recsys.base
recsys.cities recsys.venues recsys.orders recsys.events recsys.saved
recsys.rows recsys.serving recsys.terminal cli
""".split()  # noqa: SIM905
TERMINAL = ("opinion.terminal", "recsys.terminal", "cli")
MOST_MODULES = 13
PATHS = [path for name in ("corpora", "opinion", "recsys") for path in (ROOT / name).rglob("*.py")]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_text("utf-8"))
    for path in [*PATHS, ROOT / "cli.py"]
    if path.stem != "__init__"
}
LIBRARY = {name: tree for name, tree in MODULES.items() if not name.startswith(TERMINAL)}


def imports(module):
    """The project's modules that it names anywhere, in functions and for type checking too."""
    named = set()
    for node in ast.walk(MODULES[module]):
        if isinstance(node, ast.Import):
            named |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            inner = {f"{node.module}.{alias.name}" for alias in node.names}
            named |= inner & MODULES.keys() or {node.module}
    ours = {name for name in named if name.split(".")[0] in ("corpora", "opinion", "recsys", "cli")}
    assert ours <= MODULES.keys(), f"{module} imports through a package, which hides the layer"
    return ours


def layer(module):
    return LAYERS.index(".".join(module.split(".")[:2]))


def test_imports_run_one_way():
    upward = [(m, other) for m in MODULES for other in imports(m) if layer(other) > layer(m)]
    assert upward == []


def test_no_modules_import_each_other_in_a_circle():
    order = TopologicalSorter({module: imports(module) for module in MODULES}).static_order()
    assert set(order) == MODULES.keys()


@pytest.mark.parametrize("folder", sorted({path.parent for path in PATHS}), ids=lambda p: p.name)
def test_a_folder_can_be_taken_in_at_a_glance(folder):
    assert len({path.stem for path in folder.glob("*.py")} - {"__init__"}) <= MOST_MODULES


def test_the_library_spells_no_flag_and_never_prints():
    nodes = [(name, node) for name, tree in LIBRARY.items() for node in ast.walk(tree)]
    texts = [(name, str(node.value)) for name, node in nodes if isinstance(node, ast.Constant)]
    assert [(name, text) for name, text in texts if re.search(r"(?<![\w-])--[a-z]", text)] == []
    assert [name for name, node in nodes if isinstance(node, ast.Name) and node.id == "print"] == []
