import pandas as pd

from rsa_models.report.pseudonyms import assign_pseudonyms, pseudonymize_text


def test_a_pseudonym_is_never_another_participants_id():
    tables = [pd.DataFrame({"participant": ["p2", "p1", "p2"]}), pd.DataFrame({"participant": ["", "x"]})]
    assert assign_pseudonyms(tables) == {"p2": "PP1", "p1": "PP2", "x": "PP3"}


def test_text_keeps_ids_that_are_also_words_or_numbers():
    pseudonyms = {"3": "P1", "control": "P2", "jo@example.org": "P3"}
    assert pseudonymize_text("row 3, control, jo@example.org.", pseudonyms) == "row 3, control, P3."
