"""The leaderboard: every run on the examples that all share, against the newest run's labels."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pyarrow as pa

from annotations.analyses.compare.scoring import RunScore, apply_fair_corrections, standing
from annotations.analyses.whole_splits import read_split_predictions
from annotations.errors import Refused
from annotations.formats.inputs.identity import fingerprints
from annotations.models import Run, Split
from annotations.queries.compare.objectives import current_objective
from annotations.queries.findings.error_rates import is_overfitted
from annotations.results.objectives import (
    ObjectiveSpec,
)
from annotations.stats import metrics
from annotations.stats.compare.comparison import paired, verdict_from_interval
from annotations.stats.compare.ensemble import ensemble
from annotations.stats.findings.shares import Flags
from annotations.stats.intervals import Count, proportion
from annotations.task_kinds.pairing import AlignedRun, Answers, Integers, overlay
from annotations.task_kinds.rejudging import respelled

Given = dict[Run, Answers | AlignedRun]


def rank_runs(project_id: int) -> dict[str, Any]:
    aim = current_objective(project_id)
    devs = Split.objects.filter(run__project=project_id, name="dev").select_related("run")
    out = {dev.run: "Its file held errors only." for dev in devs.filter(errors_only=True)}
    whole = list(devs.filter(errors_only=False).order_by("-id"))
    largest = max((dev.examples or 0 for dev in whole), default=0)
    for dev in [each for each in whole if (each.examples or 0) < largest / 2]:
        out[dev.run] = "It has fewer than half as many examples as the largest run."
        whole.remove(dev)
    board: dict[str, Any] = {
        "examples": 0,
        "decided_on": "dev",
        "labels": "imported",
        "labels_of": None,
        "ensemble": None,
    }
    lines = []
    if whole:
        newest = whole[0]
        new = read_split_predictions(newest, aim.columns)
        rows, older = np.ones(len(new.ids), bool), {}
        blackbox, overfitted = ~new.open, is_overfitted(newest)
        for split in whole[1:]:
            try:
                old = read_split_predictions(split)
                laid = overlay(old, new)
                if (rows & laid.paired).sum() < len(rows) / 2:
                    raise Refused("it has fewer than half of that run's examples")
            except Refused as why:
                out[split.run] = f"It cannot be set beside “{newest.run.name}”: {why}."
                continue
            older[split.run], rows = laid, rows & laid.paired
            blackbox, overfitted = (
                blackbox & ~old.open[laid.rows],
                overfitted or is_overfitted(split),
            )
        on_blackbox = overfitted and (rows & blackbox).any()
        rows = rows & blackbox if on_blackbox else rows
        new, laid_over, labels = apply_fair_corrections(project_id, new, list(older.values()), rows)
        given: Given = {newest.run: new, **dict(zip(older, laid_over, strict=True))}
        lines = _lines(aim, new, given, rows)
        board = {
            "examples": int(rows.sum()),
            "decided_on": "blackbox" if on_blackbox else "dev",
            "labels": labels,
            "labels_of": newest.run.name,
            "ensemble": _ensemble(new, given, rows) if older else None,
        }
    unscored = [RunScore(None, None, [None] * len(aim.satisfice), [why]) for why in out.values()]
    return board | {"results": lines + list(map(_line, out, unscored))}


def _lines(aim: ObjectiveSpec, new: Answers, given: Given, rows: Flags) -> list[dict[str, Any]]:
    """Best first, and then those that are out. Equal scores share a rank."""
    stands = {run: standing(aim, run, new, answers, rows) for run, answers in given.items()}
    rising = metrics.higher_is_better(aim.optimise)
    loss = {
        run: (-each.score.value if rising else each.score.value) if each.score else np.inf
        for run, each in stands.items()
    }
    order = sorted(given, key=lambda run: (bool(stands[run].out), loss[run]))
    ranked = [run for run in order if not stands[run].out]
    lines = []
    for run in order:
        wrong = given[run].wrong[rows]
        rate = proportion(Count(int(wrong.sum()), len(wrong)))
        lines.append(_line(run, stands[run]) | {"error_rate": rate and asdict(rate)})
        if run not in ranked:
            continue
        lines[-1]["rank"] = 1 + sum(loss[other] < loss[run] for other in ranked)
        best, this = stands[ranked[0]].replicates, stands[run].replicates
        if run == ranked[0] or best is None or this is None:
            continue
        if aim.is_error_rate:
            found = paired(given[ranked[0]].wrong[rows], wrong, len(wrong))
            gap, verdict = found.difference, found.verdict
        else:
            gap = metrics.jackknife(this - best)
            verdict = verdict_from_interval(gap, rising)
        lines[-1] |= {"gap": gap and asdict(gap), "clearly_behind": verdict == "worse"}
    return lines


def _line(run: Run, stands: RunScore) -> dict[str, Any]:
    return {
        "run": run.id,
        "name": run.name,
        "rank": None,
        "score": stands.score and asdict(stands.score),
        "error_rate": None,
        "gap": None,
        "clearly_behind": None,
        "satisficing": stands.satisficing,
        "out": stands.out,
    }


def _ensemble(new: Answers, given: Given, rows: Flags) -> dict[str, Any]:
    hard = rows & np.any([each.wrong for each in given.values()], axis=0)

    def codes(answers: Answers | AlignedRun) -> Integers:
        texts = answers.predictions.filter(hard).cast(pa.string())
        return fingerprints(respelled(texts, texts, new.labels, new.task, new.rule)[0])

    # Numbers are hardly ever equal, so they cannot vote.
    answers = None if new.task == "regression" else np.array([*map(codes, given.values())])
    found = ensemble(
        np.array([each.wrong[hard] for each in given.values()]), answers, int(rows.sum())
    )
    return asdict(found) | {"best": list(given)[found.best].name}
