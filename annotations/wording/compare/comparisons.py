"""The sentences of a comparison. The page, REST and the terminal all show these."""

from dataclasses import astuple, replace

from annotations.results.comparisons import ChangedExamples, Comparison
from annotations.stats.compare.comparison import Paired
from annotations.wording import numbers
from annotations.wording.numbers import count, measure, measure_range, plural, points_range, signed

CHANGE_NAMES = {
    "added": "added",
    "dropped": "dropped",
    "relabelled": "relabelled",
    "other_input": "with a changed input",
    "replaced": "with an id that named another example before",
}
LABELS_NOTES = {
    "imported": "",
    "corrected": " The team's corrections are applied, as every disagreement has been judged.",
    "withheld": " The team's corrections are left out until every row on which the runs disagree "
    "has been judged: those found among one run's errors would favour it.",
}


def with_sentences(comparison: Comparison) -> Comparison:
    on_blackbox = comparison.decided_on == "blackbox"
    deciding = comparison.blackbox if on_blackbox and comparison.blackbox else comparison
    return replace(
        comparison,
        headline=_headline(comparison, deciding),
        basis=_basis(comparison, deciding),
        on_labels=_label_risk(comparison),
    )


def _headline(comparison: Comparison, deciding: Paired) -> str:
    base, other, metric = comparison.base, comparison.other, comparison.metric
    if not comparison.fixed and not comparison.broken and comparison.verdict == "unclear":
        return f"“{other.name}” and “{base.name}” are wrong on the same examples"
    claim = {
        "better": "“{}” is really better than “{}”",
        "worse": "“{}” is really worse than “{}”",
        "unclear": "The difference between “{}” and “{}” could be chance",
    }[comparison.verdict].format(other.name, base.name)
    where = " on blackbox" if comparison.decided_on == "blackbox" else ""
    if metric:
        before, after = (measure(run.score, metric.is_rate) for run in (base, other))
        return f"{claim}: {metric.name}{where} goes from {before} to {after}"
    return f"{claim}:{where} it fixes {count(deciding.fixed)} and breaks {count(deciding.broken)}"


def _basis(comparison: Comparison, deciding: Paired) -> list[str]:
    lines = []
    if comparison.decided_on == "blackbox":
        lines.append("Blackbox alone decides, as a run looks overfitted to eyeball.")
    significance = numbers.p_value(deciding.p_value)
    if error := deciding.difference:
        change = f"error changes by {signed(error)} points ({points_range(error)}; {significance})"
        if metric := comparison.metric:
            by, is_rate = metric.difference, metric.is_rate
            amount = f"{signed(by, is_rate)}{' points' * is_rate} ({measure_range(by, is_rate)})"
            change = f"{metric.name} changes by {amount}, and {change}"
        lines.append(f"On {count(deciding.examples)} {comparison.decided_on} examples, {change}.")
    else:
        lines.append(f"McNemar's test gives {significance}. The dev size is not known.")
    newer = (comparison.base if comparison.newer == "base" else comparison.other).name
    lines.append(f"Both are scored on the labels of “{newer}”.{LABELS_NOTES[comparison.labels]}")
    changes = [f"{count(change.count)} {name}" for name, change in named_changes(comparison)]
    if changes:
        lines.append(f"Examples in “{newer}”: {', '.join(changes)}.")
    return lines


def named_changes(comparison: Comparison) -> list[tuple[str, ChangedExamples]]:
    """The kinds of change to the dev set that occurred, each with its name."""
    changes = [(name, comparison.changes[kind]) for kind, name in CHANGE_NAMES.items()]
    return [(name, change) for name, change in changes if change.count]


def _label_risk(comparison: Comparison) -> str | None:
    """Answer "Could wrong labels reverse the ranking?"."""
    risk = comparison.reversal
    if comparison.labels == "corrected":
        return "No: every label on which the runs disagree has been checked."
    if risk is None:
        is_tie = comparison.fixed == comparison.broken
        return "The runs make equally many errors." if is_tie else None
    needed = (
        f"Closing the lead in errors would take {plural(risk.needed, 'wrong label')} among the "
        f"{count(risk.disagreements)} errors of “{risk.loser}” on which the runs disagree."
    )
    if risk.expected is None:
        return f"Not known yet. {needed} Review its whole sample to estimate how many there are."
    value, low, high = (count(round(number)) for number in astuple(risk.expected))
    answer = {"yes": "Yes.", "maybe": "Probably not, but it cannot be ruled out.", "no": "No."}
    return (
        f"{answer[risk.answer]} {needed} Its sample has {risk.wrong} in {risk.checked}, "
        f"which suggests {value} ({low} to {high})."
    )
