"""PostgreSQL returns a stored 3e21 as an integer, and one of over 64 bits breaks orjson."""

import json
import zipfile

from annotations.actions.operations.backups import back_up, table_member
from tests.support import files


def test_a_large_number_can_be_read_and_backed_up(owner, project, tmp_path):
    rows = files.predictions(size=lambda n: n)
    run = owner.run(rows, project, figures="flops=3e21")["id"]
    conditions = [{"column": "size", "op": "<", "value": 10**20}]
    owner.post(f"projects/{project}/categories/", name="Small", conditions=conditions)

    assert owner.get(f"runs/{run}/")["figures"] == {"flops": 3e21}
    [category] = owner.get(f"projects/{project}/categories/")["results"]
    assert category["rule"] == {"conditions": conditions}
    back_up(tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        assert json.loads(backup.read(table_member("annotations.run")))["figures"]["flops"] == 3e21
