"""Values that must never change. Version 0.1.0 computes the same ones.

If the hash of an id changed, the next run of every stored project would show its blackbox.
"""

import pyarrow as pa

from annotations.formats.layouts.registry import read_table
from annotations.importing.example_hashes import id_draws, ids_and_labels_digest
from annotations.importing.model_predictions import read_models
from annotations.importing.options import ImportOptions
from annotations.importing.sealing import choose_sides
from annotations.stats.splitting import random_order

SALT = "0123456789abcdef"
IDS = pa.array(["id-0", "1", "cats/0001.jpg", "größe 猫"])


def test_the_hash_of_an_id():
    assert id_draws(IDS, SALT).tolist() == [
        0.9725080073227739,
        0.37524741553166574,
        0.5192930918562935,
        0.42188403497171334,
    ]


def test_which_rows_of_a_file_are_eyeball(tmp_path):
    rows = "".join(f"id-{n},cat,{'cat' if n % 3 else 'dog'}\n" for n in range(48))
    (tmp_path / "file").write_text(f"id,label,prediction\n{rows}")
    [model] = read_models(read_table(tmp_path / "file", tmp_path), ImportOptions(), {})
    is_open = choose_sides(model, [], SALT, fraction=0.5)["dev"].open
    sides = "".join(str(int(side)) for side in is_open)
    assert sides == "000001001011000001001101101100011011100111100001"


def test_the_digest_by_which_a_split_is_recognised():
    assert ids_and_labels_digest(IDS, pa.array(["cat", "dog", "cat", "猫"])) == "2b39edbc28c09600"


def test_the_random_order_of_positions():
    assert random_order(12, seed=2**63 + 7).tolist() == [7, 10, 9, 11, 5, 3, 6, 8, 1, 0, 4, 2]
