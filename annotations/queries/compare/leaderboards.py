from dataclasses import asdict
from typing import Any

from annotations.models import Project
from annotations.queries.analyses import AnalysisKey, Kind, stored_analysis
from annotations.queries.compare.objectives import current_objective
from annotations.queries.findings.error_rates import has_overfitting_gap
from annotations.queries.projects.runs import devs_of
from annotations.wording.compare.comparisons import LABELS
from annotations.wording.compare.objectives import (
    describe_metric,
)
from annotations.wording.numbers import count, measure, percent, points, share


def leaderboard(project: Project) -> dict[str, Any]:
    board = stored_analysis(AnalysisKey(project.id, Kind.LEADERBOARD), dict[str, Any])
    overfitted = {dev.run_id for dev in devs_of(project.id)[1:] if has_overfitting_gap(dev)}
    for line in board["results"]:
        line["overfitted"] = line["run"] in overfitted
    board |= {
        "count": len(board["results"]),
        "metric": asdict(describe_metric(current_objective(project.id))),
    }
    if board["ensemble"]:
        board["ensemble"]["answer"] = _on_ensembles(board["ensemble"])
    return board | {"headline": _headline(board), "basis": _basis(board)}


def _headline(board: dict[str, Any]) -> str:
    ranked, metric = [line for line in board["results"] if line["rank"]], board["metric"]
    if not ranked:
        return "No run can be ranked" if board["results"] else "There is no run to rank yet"
    best, close = ranked[0], [line for line in ranked[1:] if not line["clearly_behind"]]
    score = measure(best["score"], metric["is_rate"])
    lead = f"“{best['name']}” leads, with {metric['name']} at {score}"
    if not close:
        return lead
    rivals = f"“{close[0]['name']}” is" if len(close) == 1 else f"{len(close)} others are"
    return f"{lead}, but {rivals} too close to call"


def _basis(board: dict[str, Any]) -> str:
    if not board["examples"]:
        return ""
    why = " Eyeball is left out, as a run is overfitted to it." * (
        board["decided_on"] == "blackbox"
    )
    return (
        f"Scored on the {count(board['examples'])} {board['decided_on']} examples that the runs "
        f"share, with the labels of “{board['labels_of']}”.{why}{LABELS[board['labels']]}"
    )


def _on_ensembles(found: dict[str, Any]) -> list[str]:
    if not found["any_wrong"]:
        return ["No run makes an error."]
    everyone = "Both" if found["runs"] == 2 else f"All {found['runs']}"
    shared = (
        f"{everyone} runs are wrong on "
        f"{count(found['all_wrong'])} examples, {share(found['shared'])} of those that any gets "
        f"wrong. No choice among their answers can take error below {percent(found['floor'])}."
    )
    vote = found["vote_against_best"]
    if vote is None:
        lacking = "three runs" if found["runs"] < 3 else "answers that are often exactly the same"
        return [shared, f"A majority vote needs {lacking}."]
    gap = points(abs(vote["difference"]["value"]))
    answer = {
        "better": ("Yes.", f"{gap} points less than"),
        "worse": ("Not by voting.", f"{gap} points more than"),
        "unclear": ("Not clearly.", "which cannot be told from that of"),
    }[vote["verdict"]]
    return [
        f"{answer[0]} A majority vote has {percent(found['vote_error'])} error, {answer[1]} "
        f"“{found['best']}” alone.",
        shared,
    ]
