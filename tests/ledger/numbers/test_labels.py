import pytest

from ledger.numbers.labels import labels_fit
from ledger.numbers.words import heading_spellings, label_words
from ledger.text.figures import numbers_in


@pytest.mark.parametrize(
    ("printed", "stored"),
    [
        ("Guarded GP", "guarded_GP"),
        ("Acc.", "accuracy"),
        ("DeepSeek", "deep_seek"),
        ("DeepSeek", "deepseek"),
        ("Qwen3.5-2B", "qwen2b"),
        ("ΔPPL (%)", "delta_perplexity_pct"),
        ("Random forest", "rf"),
        ("Logistic regression", "logreg"),
        ("R²", "r2"),
        ("5% noise", "0.05"),
        ("n = 1,000", "n_1000"),
        ("准确率", "准确率"),
    ],
)
def test_a_stored_name_is_found_in_a_printed_one(printed, stored):
    assert label_words(stored) and label_words(stored) <= heading_spellings(printed)


@pytest.mark.parametrize(
    ("name", "text", "printed", "fits"),
    [
        ("precision", "Precision was 0.91 and recall was 0.85.", "0.91", True),
        ("precision", "Precision was 0.91 and recall was 0.85.", "0.85", False),
        ("recall", "It has 0.91 precision and 0.85 recall.", "0.91", False),
        ("recall", "It has 0.91 precision and 0.85 recall.", "0.85", True),
        ("recall", "Its precision and recall are 0.91 and 0.85.", "0.91", False),
        ("recall", "Its precision and recall are 0.91 and 0.85.", "0.85", True),
        ("train_accuracy", "The test accuracy is 93.1%.", "93.1%", False),
        ("train_accuracy", "On the test set, accuracy is 93.1%.", "93.1%", False),
        ("test_acc", "After training, the test accuracy is 93.1%.", "93.1%", True),
        ("train_acc", "By a t-test, accuracy is 93.1%.", "93.1%", True),
        ("acc_std", "The mean accuracy is 0.91 ± 0.02.", "0.02", True),
        ("median_error", "The maximum error is 6.7.", "6.7", False),
        ("score", "The test accuracy is 93.1%.", "93.1%", True),
        ("accuracy", "It reaches 93.1%.", "93.1%", True),
    ],
)
def test_a_name_against_the_words_around_a_number(name, text, printed, fits):
    number = next(number for number in numbers_in(text) if number.text == printed)
    assert labels_fit(name, text, number) is fits
