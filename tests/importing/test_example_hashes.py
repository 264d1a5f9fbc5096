import pyarrow as pa

from annotations.importing.example_hashes import hash_cells

# The cells of one group are the same value.
GROUPS = [
    ["Café au lait", " CAFE\u0301  AU\u00a0LAIT "],
    ["Hello, you", "hello , YOU", "Ｈello, you"],
    ["1", "1.0", " 001"],
    ["0.1", "0.10000000149011612"],
    ["0", "-0.0"],
    ["2+3"],
    ["2-3"],
    ["1700000000.25"],
    ["1700000000.5"],
    ["1234567890123456789"],
    ["1234567890123456788"],
    ["", " ", None],
]


def test_cells_are_equal_however_they_are_written():
    hashes = [set(hash_cells(pa.array(group, pa.string())).tolist()) for group in GROUPS]
    assert [len(each) for each in hashes] == [1] * len(GROUPS)
    assert len(set.union(*hashes)) == len(GROUPS)
    assert hashes[-1] == {0}


def test_the_hashes_never_change():
    # They are stored, and the next run of every project is compared with them.
    assert hash_cells(pa.array(["A text", "1.5"])).tolist() == [
        14604898090849035481,
        16657480027015623785,
    ]
