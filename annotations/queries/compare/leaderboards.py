from dataclasses import replace

from annotations.models import Project
from annotations.queries.analyses import AnalysisKey, Kind, stored_analysis
from annotations.queries.findings.error_rates import has_overfitting_gap
from annotations.queries.projects.runs import devs_of
from annotations.results.comparisons import Leaderboard
from annotations.wording.compare.leaderboards import with_sentences


def leaderboard(project: Project) -> Leaderboard:
    board = stored_analysis(AnalysisKey(project.id, Kind.LEADERBOARD), Leaderboard)
    # Nobody can have tuned the first run on eyeball.
    overfitted = {dev.run_id for dev in devs_of(project.id)[1:] if has_overfitting_gap(dev)}
    rows = [replace(row, overfitted=row.run in overfitted) for row in board.results]
    return with_sentences(replace(board, results=rows))
