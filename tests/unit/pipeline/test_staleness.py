from support import make_study

from rsa_models.pipeline.records import Dependencies, Record
from rsa_models.pipeline.settings import hash_settings
from rsa_models.pipeline.staleness import reconcile_results

FIT = "fits/all-full.nc"


def write_fit(root, dependencies):
    (root / "results/s/fits").mkdir(parents=True, exist_ok=True)
    (root / "results/s" / FIT).write_text("draws")
    Record("fit", [FIT], dependencies).save(root / "results/s")


def list_fits(root):
    return [path.relative_to(root / "results/s").as_posix() for path in root.rglob("*.nc")]


def test_a_failed_job_does_not_displace_the_stale_result_of_an_earlier_run(tmp_path):
    original, edited = make_study("implicature"), make_study("implicature", seed=2)
    write_fit(tmp_path, Dependencies(hash_settings(original)))
    assert reconcile_results(tmp_path, {"s": edited}) == ["s"]
    assert list_fits(tmp_path) == [f"stale/{FIT}"]
    Record("fit", [], Dependencies(hash_settings(edited))).save(tmp_path / "results/s")
    reconcile_results(tmp_path, {"s": original})
    assert list_fits(tmp_path) == [FIT]
    assert not (tmp_path / "results/s/stale").exists()


def test_another_version_of_a_library_makes_a_result_stale(tmp_path):
    write_fit(tmp_path, Dependencies(libraries={"numpy": "0.1"}))
    reconcile_results(tmp_path, {"s": make_study("implicature")})
    assert list_fits(tmp_path) == [f"stale/{FIT}"]


def test_a_fit_with_an_unreadable_record_is_stale(tmp_path):
    write_fit(tmp_path, Dependencies())
    (tmp_path / "results/s/work/records/fit.json").write_text("{")
    reconcile_results(tmp_path, {"s": make_study("implicature")})
    assert list_fits(tmp_path) == [f"stale/{FIT}"]


def test_a_users_own_directory_is_left_as_it_is(tmp_path):
    page = tmp_path / "results/notes/report.html"
    page.parent.mkdir(parents=True)
    page.write_text("mine")
    reconcile_results(tmp_path, {})
    assert page.read_text() == "mine"
