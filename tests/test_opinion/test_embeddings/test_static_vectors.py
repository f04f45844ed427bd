import subprocess
import sys

from opinion.embeddings.static_vectors import StaticSpace


def test_meaning_counts_and_a_shared_piece_of_spelling_does_not():
    dog, petals, invoice = StaticSpace(["dog", "petals", "invoice"]).cosines("pet")
    assert dog > petals > invoice


def test_loading_leaves_the_package_and_its_side_effects_out():
    code = (
        "import sys; from opinion.embeddings.static_vectors import is_whole;"
        "assert is_whole('pool') and 'wordllama' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
