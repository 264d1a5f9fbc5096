import pytest

from annotations.errors import Refused


def column(rows, name="wrong"):
    return [row[name] for row in rows]


def test_probability_columns_give_the_most_likely_class(read):
    rows = read("label,prob_cat,prob_dog\ncat,0.7,0.3\ncat,0.1,0.9\ndog,,\n")
    assert column(rows, "prediction") == ["cat", "dog", ""]
    assert (column(rows), column(rows, "confidence")) == ([False, True, True], [0.7, 0.9, None])


def test_one_score_is_held_against_a_threshold(read):
    content = "label,score\n1,0.9\n1,0.4\n0,0.45\n0,0.5\n"
    rows = read(content, prediction="score")
    assert (column(rows), column(rows, "confidence")) == (
        [False, True, False, True],
        [0.9, 0.6, 0.55, 0.5],
    )
    assert column(read(content, prediction="score", threshold="0,3")) == [False, False, True, True]


def test_the_class_of_a_high_score_is_never_guessed(read):
    content = "label,probability\nspam,0.9\nham,0.2\n"
    with pytest.raises(Refused, match=r"“ham” or “spam”.*positive option"):
        read(content)
    assert column(read(content, positive="ham")) == [True, True]
    assert column(read(content.replace("probability", "prob_spam"))) == [False, False]
    with pytest.raises(Refused, match="threshold option"):
        read("label,prediction\n1,2.5\n0,-1.5\n")


@pytest.mark.parametrize(
    "content",
    [
        '{"label": ["a", "b"], "prediction": ["b", "a"]}\n{"label": [], "prediction": []}\n'
        '{"label": [], "prediction": ["a"]}\n{"label": ["a"], "prediction": null}\n'
        '{"prediction": []}',
        "label;prediction\n['a', 'b'];['b' 'A']\n[];[]\n[];[a]\n['a'];\n;[]\n",
    ],
)
def test_lists_are_sets_and_an_empty_one_is_a_label(read, content):
    rows = read(content)
    assert column(rows) == [False, False, True, True]
    assert column(rows, "label") == ['["a", "b"]', "[]", "[]", '["a"]']


def test_each_label_has_its_threshold_and_unknown_ones_count_neither_way(read):
    content = "label_a,label_b,prob_a,prob_b\n1,0,0.4,0.1\n1,?,0.9,0.9\n0,0,0.1,0.6\n?,?,0.9,0.9\n"
    assert column(read(content)) == [True, False, True]
    assert column(read(content, threshold="a=0.3,b=0.7")) == [False, False, False]


def test_a_regression_needs_a_tolerance(read):
    content = "label,prediction\n1,1.1\n200,215.5\n-10,-10.75\n5,\nNaN,3.25\n"
    with pytest.raises(Refused, match="tolerance option"):
        read(content)
    assert column(read(content, tolerance="0.1")) == [False, True, True, True]
    assert column(read(content, tolerance="8%")) == [True, False, False, True]
    with pytest.raises(Refused, match="“high” on line 3"):
        read("label,prediction\n1,1\n2,high\n", tolerance="1")


def test_case_counts_in_free_text(read):
    content = "label,prediction\nWe go in May,We go in may\nIt is too few, It is too few \n"
    assert column(read(content)) == [True, False]
    assert column(read(content, case="ignore")) == [False, False]
    short = "label,prediction\nParis,paris\n" + "".join(f"Town {n},Town {n}\n" for n in range(30))
    with pytest.raises(Refused, match="task option"):
        read(short)
    assert column(read(short, task="text"))[0]


def test_a_correct_column_needs_no_label_and_is_never_overruled_in_silence(read):
    assert column(read("output,correct\nls,y\nrm,No\ncd,\n")) == [False, True]
    content = "label,prediction,correct\n4,four,TRUE\n5,6,FALSE\n"
    with pytest.raises(Refused, match=r"line 2.*correct option"):
        read(content)
    assert column(read(content, correct="correct")) == [False, True]
    assert column(read(content, task="classification")) == [True, True]


def test_lists_of_ones_and_zeros_name_labels_by_place(read):
    rows = read("label,prediction\n[1 0 0],[0 1 0]\n[1 1 0],[0.9 0.6 0.1]\n[0 0 1],[1. 0. 1.]\n")
    assert (column(rows), column(rows, "label")) == (
        [True, False, True],
        ['["0"]', '["0", "1"]', '["2"]'],
    )


def test_a_list_of_scores_gives_the_class_at_its_highest(read):
    assert column(read('{"label": 0, "probs": [0.9, 0.1]}\n{"label": 0, "probs": [0.4, 0.6]}')) == [
        False,
        True,
    ]
    one_hot = "label,prediction\n[0 0 1],[0.3 0.3 0.4]\n[0 1 0],[0.5 0.3 0.2]\n"
    assert column(read(one_hot, task="classification")) == [False, True]


def test_a_header_may_have_underscores_for_its_classs_spaces(read):
    assert column(
        read("label,prob_golden_retriever,prob_cat\ngolden retriever,.8,.2\ncat,.6,.4\n")
    ) == [False, True]


def test_other_ways_to_write_several_labels(read):
    assert column(read("label;prediction\n('a', 'b');{'b', 'a'}\n('a',);()\n")) == [False, True]
    assert column(read("label,prediction\na|b,b|a\na,b\n", task="multilabel")) == [False, True]
    assert column(read("toxic,rude,prob_toxic,prob_rude\n1,0,.9,.1\n0,0,.1,.8\n")) == [False, True]


def test_any_listed_answer_is_right_in_free_text(read):
    content = "label;prediction\n['Paris', 'Paris, France'];Paris, France\n['Rome'];Milan\n"
    assert column(read(content, task="text")) == [False, True]


@pytest.mark.parametrize(
    ("rows", "option"),
    [
        ("a|b,b|a\na,a", "task"),
        ("['Paris'],Paris\n['Rome'],Milan", "task"),
        ("[0 1],[0.6 0.4]\n[1 0],[0.7 0.3]", "task"),
        ("200000,200100\n310000,295000", "tolerance"),
        ("0,12\n1,90", "threshold"),
        ("0,LABEL_0\n1,LABEL_1", "task"),
    ],
)
def test_a_file_that_could_mean_two_things_is_asked_about(read, rows, option):
    with pytest.raises(Refused, match=f"{option} option"):
        read(f"label,prediction\n{rows}\n")


@pytest.mark.parametrize("inputs", ["p_value,age", "score_math,score_art"])
def test_inputs_named_like_scores_are_no_prediction(read, inputs):
    with pytest.raises(Refused, match="No prediction column"):
        read(f"label,{inputs}\n1,0.2,0.7\n0,0.9,0.4\n")
