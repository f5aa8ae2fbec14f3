import shutil

from rsa_models.pipeline.digests import hash_file
from rsa_models.pipeline.records import Dependencies


def test_a_file_outside_the_study_directory_may_move_with_it_or_stay(tmp_path):
    helper, root = tmp_path / "project/helper.py", tmp_path / "project/study"
    root.mkdir(parents=True)
    helper.write_text("original")
    dependencies = Dependencies()
    dependencies.add_user_file(helper, hash_file(helper), root)

    copied_alone = shutil.copytree(root, tmp_path / "alone")
    assert dependencies.find_changes({}, copied_alone) == []
    copied_project = shutil.copytree(root.parent, tmp_path / "copy")
    (copied_project / "helper.py").write_text("edited")
    assert dependencies.find_changes({}, copied_project / "study") == ["../helper.py"]
