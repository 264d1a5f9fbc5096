"""Rank a project's runs on the examples that they all share, against the newest run's labels."""

import numpy as np
import pyarrow as pa

from annotations.analyses.compare.alignment import AlignedRun, align_run
from annotations.analyses.compare.scoring import apply_fair_corrections, score_run
from annotations.analyses.whole_splits import SplitPredictions, read_split_predictions
from annotations.errors import Refused
from annotations.formats.inputs.identity import value_hashes
from annotations.models import Run, Split
from annotations.queries.compare.objectives import current_objective
from annotations.queries.findings.error_rates import is_overfitted
from annotations.results.comparisons import EnsembleResult, Leaderboard, LeaderboardRow
from annotations.results.objectives import ObjectiveSpec
from annotations.stats import metrics
from annotations.stats.compare.comparison import paired, verdict_from_interval
from annotations.stats.compare.ensemble import best_run, ensemble
from annotations.stats.findings.shares import Flags
from annotations.stats.intervals import Count, proportion
from annotations.stats.metrics import Indices
from annotations.task_kinds.scorer import Scorer
from annotations.wording.compare.objectives import describe_metric

AnswersByRun = dict[Run, SplitPredictions | AlignedRun]


def rank_runs(project_id: int) -> Leaderboard:
    objective = current_objective(project_id)
    metric = describe_metric(objective)
    devs, excluded = _rankable_splits(project_id)
    if not devs:
        results = _excluded_rows(objective, excluded)
        return Leaderboard(0, "dev", "imported", None, None, results, len(results), metric)
    newest = devs[0]
    new = read_split_predictions(newest, objective.columns)
    shared, older = np.ones(len(new.ids), bool), {}
    blackbox, overfitted = ~new.open, is_overfitted(newest)
    for split in devs[1:]:
        try:
            old = read_split_predictions(split)
            aligned = align_run(old, new)
            if (shared & aligned.paired).sum() < len(shared) / 2:
                raise Refused("it has fewer than half of that run's examples")
        except Refused as why:
            excluded[split.run] = f"It cannot be set beside “{newest.run.name}”: {why}."
            continue
        older[split.run] = aligned
        shared &= aligned.paired
        blackbox &= ~old.open[aligned.rows]
        overfitted = overfitted or is_overfitted(split)
    use_blackbox = overfitted and (shared & blackbox).any()
    rows = shared & blackbox if use_blackbox else shared
    new, corrected, labels = apply_fair_corrections(project_id, new, list(older.values()), rows)
    answers: AnswersByRun = {newest.run: new, **dict(zip(older, corrected, strict=True))}
    results = _scored_rows(objective, new, answers, rows) + _excluded_rows(objective, excluded)
    return Leaderboard(
        examples=int(rows.sum()),
        decided_on="blackbox" if use_blackbox else "dev",
        labels=labels,
        labels_of=newest.run.name,
        ensemble=_ensemble(new, answers, rows) if older else None,
        results=results,
        count=len(results),
        metric=metric,
    )


def _rankable_splits(project_id: int) -> tuple[list[Split], dict[Run, str]]:
    """Return the dev splits that can be ranked, newest first, and why the other runs cannot."""
    devs = Split.objects.filter(run__project=project_id, name="dev").select_related("run")
    excluded = {dev.run: "Its file held errors only." for dev in devs.filter(errors_only=True)}
    complete = list(devs.filter(errors_only=False).order_by("-id"))
    largest = max((dev.examples or 0 for dev in complete), default=0)
    for dev in complete:
        if (dev.examples or 0) < largest / 2:
            excluded[dev.run] = "It has fewer than half as many examples as the largest run."
    return [dev for dev in complete if dev.run not in excluded], excluded


def _excluded_rows(objective: ObjectiveSpec, excluded: dict[Run, str]) -> list[LeaderboardRow]:
    no_values: list[float | None] = [None] * len(objective.satisfice)
    return [
        LeaderboardRow(run.id, run.name, None, None, None, None, None, no_values, [reason])
        for run, reason in excluded.items()
    ]


def _scored_rows(
    objective: ObjectiveSpec, new: SplitPredictions, answers: AnswersByRun, rows: Flags
) -> list[LeaderboardRow]:
    """The best run is first, and runs that miss a threshold are last. Ties share a rank."""
    scores = {run: score_run(objective, run, new, given, rows) for run, given in answers.items()}
    higher_is_better = metrics.higher_is_better(objective.optimise)
    sign = -1 if higher_is_better else 1
    loss = {run: sign * each.score.value if each.score else np.inf for run, each in scores.items()}
    order = sorted(answers, key=lambda run: (bool(scores[run].out), loss[run]))
    leader, ranked = order[0], [run for run in order if not scores[run].out]
    results = []
    for run in order:
        wrong, gap, verdict = answers[run].wrong[rows], None, None
        best, this = scores[leader].replicates, scores[run].replicates
        if run in ranked[1:] and best is not None and this is not None:
            if objective.is_error_rate:
                against_leader = paired(answers[leader].wrong[rows], wrong, len(wrong))
                gap, verdict = against_leader.difference, against_leader.verdict
            else:
                gap = metrics.jackknife(this - best)
                verdict = verdict_from_interval(gap, higher_is_better)
        row = LeaderboardRow(
            run=run.id,
            name=run.name,
            rank=1 + sum(loss[other] < loss[run] for other in ranked) if run in ranked else None,
            score=scores[run].score,
            error_rate=proportion(Count(int(wrong.sum()), len(wrong))),
            gap=gap,
            clearly_behind=verdict == "worse" if verdict else None,
            satisficing=scores[run].satisficing,
            out=scores[run].out,
        )
        results.append(row)
    return results


def _ensemble(new: SplitPredictions, answers: AnswersByRun, rows: Flags) -> EnsembleResult:
    any_wrong = rows & np.any([given.wrong for given in answers.values()], axis=0)

    def hashes(given: SplitPredictions | AlignedRun) -> Indices:
        texts = given.predictions.filter(any_wrong).cast(pa.string())
        return value_hashes(Scorer(new.task_kind, new.labels).normalize(texts))

    votes = np.array([*map(hashes, answers.values())]) if new.task_kind.can_vote else None
    wrong = np.array([given.wrong[any_wrong] for given in answers.values()])
    best = list(answers)[best_run(wrong)]
    return EnsembleResult(**vars(ensemble(wrong, votes, int(rows.sum()))), best=best.name)
