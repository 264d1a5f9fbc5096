"""The sentences of the leaderboard."""

from dataclasses import replace

from annotations.results.comparisons import EnsembleResult, Leaderboard
from annotations.wording.compare.comparisons import LABELS_NOTES
from annotations.wording.numbers import count, measure, percent, points, share


def with_sentences(board: Leaderboard) -> Leaderboard:
    if ensemble := board.ensemble:
        ensemble = replace(ensemble, answer=_ensemble_answer(ensemble))
    return replace(board, headline=_headline(board), basis=_basis(board), ensemble=ensemble)


def _headline(board: Leaderboard) -> str:
    ranked = [row for row in board.results if row.rank]
    if not ranked:
        return "No run can be ranked" if board.results else "There is no run to rank yet"
    best, close = ranked[0], [row for row in ranked[1:] if not row.clearly_behind]
    score = measure(best.score, board.metric.is_rate)
    lead = f"“{best.name}” leads, with {board.metric.name} at {score}"
    if not close:
        return lead
    rivals = f"“{close[0].name}” is" if len(close) == 1 else f"{len(close)} others are"
    return f"{lead}, but {rivals} too close to call"


def _basis(board: Leaderboard) -> str:
    if not board.examples:
        return ""
    why = "" if board.decided_on == "dev" else " Eyeball is left out, as a run is overfitted to it."
    return (
        f"Scored on the {count(board.examples)} {board.decided_on} examples that the runs "
        f"share, with the labels of “{board.labels_of}”.{why}{LABELS_NOTES[board.labels]}"
    )


def _ensemble_answer(ensemble: EnsembleResult) -> list[str]:
    if not ensemble.any_wrong:
        return ["No run makes an error."]
    shared = (
        f"{'Both' if ensemble.runs == 2 else f'All {ensemble.runs}'} runs are wrong on "
        f"{count(ensemble.all_wrong)} examples, {share(ensemble.shared)} of those that any gets "
        f"wrong. No choice among their answers can take error below {percent(ensemble.floor)}."
    )
    vote = ensemble.vote_against_best
    if vote is None or vote.difference is None:
        needs = "three runs" if ensemble.runs < 3 else "answers that are often exactly the same"
        return [shared, f"A majority vote needs {needs}."]
    gap = points(abs(vote.difference.value))
    answer, relation = {
        "better": ("Yes.", f"{gap} points less than"),
        "worse": ("Not by voting.", f"{gap} points more than"),
        "unclear": ("Not clearly.", "which cannot be told from that of"),
    }[vote.verdict]
    voted = f"A majority vote has {percent(ensemble.vote_error)} error"
    return [f"{answer} {voted}, {relation} “{ensemble.best}” alone.", shared]
