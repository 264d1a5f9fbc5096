"""A comparison in plain sentences. The page, REST and the terminal all give these."""

from typing import Any

from annotations.wording.numbers import chance, count, measure, measure_range, points_range, signed

Figures = dict[str, Any]
CHANGES = {
    "added": "added",
    "dropped": "dropped",
    "relabelled": "relabelled",
    "other_input": "with a changed input",
    "replaced": "with an id that named another example before",
}
LABELS = {
    "imported": "",
    "corrected": " The team's corrections are applied, as every disagreement has been judged.",
    "withheld": " The team's corrections are left out until every row on which the runs disagree "
    "has been judged: those found among one run's errors would favour it.",
}


def in_words(found: Figures) -> dict[str, Any]:
    return {"headline": _headline(found), "basis": _basis(found), "on_labels": _on_labels(found)}


def _headline(found: Figures) -> str:
    base, other, metric = found["base"], found["other"], found["metric"]
    if not found["fixed"] and not found["broken"] and found["verdict"] == "unclear":
        return f"“{other['name']}” and “{base['name']}” are wrong on the same examples"
    claim = {
        "better": "“{}” is really better than “{}”",
        "worse": "“{}” is really worse than “{}”",
        "unclear": "The difference between “{}” and “{}” could be chance",
    }[found["verdict"]].format(other["name"], base["name"])
    where = " on blackbox" if found["decided_on"] == "blackbox" else ""
    if metric:
        before, after = (measure(each["score"], metric["is_rate"]) for each in (base, other))
        return f"{claim}: {metric['name']}{where} goes from {before} to {after}"
    counts = found["blackbox"] if where else found
    return f"{claim}:{where} it fixes {count(counts['fixed'])} and breaks {count(counts['broken'])}"


def _basis(found: Figures) -> list[str]:
    on_blackbox = found["decided_on"] == "blackbox"
    part, metric = found["blackbox"] if on_blackbox else found, found["metric"]
    lines = ["Blackbox alone decides, as a run looks overfitted to eyeball."] * on_blackbox
    error, p_value = part["difference"], chance(part["p_value"])
    if error:
        moves = f"error changes by {signed(error)} points ({points_range(error)}; {p_value})"
        if metric:
            by, is_rate = metric["difference"], metric["is_rate"]
            amount = f"{signed(by, is_rate)}{' points' * is_rate} ({measure_range(by, is_rate)})"
            moves = f"{metric['name']} changes by {amount}, and {moves}"
        lines.append(f"On {count(part['examples'])} {found['decided_on']} examples, {moves}.")
    else:
        lines.append(f"McNemar's test gives {p_value}. The dev size is not known.")
    newer = found[found["newer"]]["name"]
    lines.append(f"Both are scored on the labels of “{newer}”.{LABELS[found['labels']]}")
    changes = [
        f"{count(found['changes'][name]['count'])} {words}"
        for name, words in CHANGES.items()
        if found["changes"][name]["count"]
    ]
    if changes:
        lines.append(f"Examples in “{newer}”: {', '.join(changes)}.")
    return lines


def _on_labels(found: Figures) -> str | None:
    risk = found["reversal"]
    if found["labels"] == "corrected":
        return "No: every label on which the runs disagree has been checked."
    if risk is None:
        return None if found["fixed"] != found["broken"] else "The runs make equally many errors."
    needed = (
        f"Closing the lead in errors would take {count(risk['needed'])} wrong "
        f"label{'' if risk['needed'] == 1 else 's'} among the {count(risk['disagreements'])} "
        f"errors of “{risk['loser']}” on which the runs disagree."
    )
    if risk["answer"] == "unknown":
        return f"Not known yet. {needed} Review its whole sample to estimate how many there are."
    expected = {part: count(round(value)) for part, value in risk["expected"].items()}
    answer = {"yes": "Yes.", "maybe": "Probably not, but it cannot be ruled out.", "no": "No."}
    return (
        f"{answer[risk['answer']]} {needed} Its sample has {risk['wrong']} in {risk['checked']}, "
        f"which suggests {expected['value']} ({expected['low']} to {expected['high']})."
    )
