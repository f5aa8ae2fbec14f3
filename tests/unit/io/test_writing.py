import numpy as np
import pandas as pd
import pytest

from rsa_models.io.writing import format_column, format_csv, write_latex


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([3.4, 0.62, 12.0], ["3.40", "0.62", "12.00"]),
        ([1.0, 1.0123], ["1.000", "1.012"]),
        ([-1204.26, -310.5, -0.0], ["-1204", "-310", "0"]),
        ([250.0, 0.04, 300.0], ["250.00", "0.04", "300.00"]),
        ([2.0, np.nan, np.inf], ["2", "", "inf"]),
        ([-1e-9, 0.5, 0.25], ["0.000", "0.500", "0.250"]),
        ([True, False], ["yes", "no"]),
    ],
)
def test_a_column_has_one_precision(values, expected):
    assert format_column(pd.Series(values)) == expected


def test_latex_has_a_caption_and_readable_headers_and_escapes_text(tmp_path):
    table = pd.DataFrame({"item_name": ["[a] <b>", r"\input{x} 5%"], "max_rhat": [1.0, 1.02], "a&b": [-1.5, 2.0]})
    write_latex(table, tmp_path / "fits.tex", "Half is 50%.")
    lines = (tmp_path / "fits.tex").read_text().splitlines()
    assert r"\caption{Half is 50\%.}" in lines and r"\label{tab:fits}" in lines
    assert lines[lines.index(r"\toprule") - 1 : lines.index(r"\bottomrule")] == [
        r"\begin{tabular}{lrr}",
        r"\toprule",
        r"Item name & Max R-hat & A\&b \\",
        r"\midrule",
        r"{[}a{]} \textless{}b\textgreater{} & 1.000 & $-$1.50 \\",
        r"\textbackslash{}input\{x\} 5\% & 1.020 & 2.00 \\",
    ]


def test_latex_of_a_table_without_rows_keeps_its_headers(tmp_path):
    write_latex(pd.DataFrame({"mean": []}), tmp_path / "empty.tex", "Empty.")
    assert r"Mean \\" in (tmp_path / "empty.tex").read_text()


def test_users_text_stays_text_in_spreadsheets_and_latex(tmp_path):
    table = pd.DataFrame({"id": ["=1+1", "-3", "@a", "$x^$"], "value": [-1.5, 0, 1, 2]})
    assert format_csv(table).splitlines()[1:] == ["'=1+1,-1.5", "-3,0", "'@a,1", "$x^$,2"]
    write_latex(table, tmp_path / "t.tex", "Ids.")
    assert r"\$x\textasciicircum{}\$ & 2.00" in (tmp_path / "t.tex").read_text()
