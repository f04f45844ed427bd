import opinion


def test_evaluate_has_the_tags_alone_and_the_rivals(gadgets):
    result = opinion.evaluate(gadgets)
    auc = result.methods.set_index("method")["auc"]
    assert list(auc.index) == ["default", "KMeans tags alone", "VADER", "classic"]
    assert auc["KMeans tags alone"] > 0.99
    assert result.confusion.drop(columns="stars").to_numpy().sum() == 600
