"""A run's error rates from human level down to test, and the gaps between them."""

from annotations.importing.options import SPLITS
from annotations.models import Run
from annotations.queries.diagnose.human_levels import best_level, human_levels
from annotations.queries.diagnose.learning_curves import learning_curve
from annotations.queries.findings import error_rates
from annotations.results.diagnose import ErrorSource, Ladder, Rung
from annotations.stats.diagnose.diagnosis import diagnose, stated_error_rate


def ladder_of(run: Run) -> Ladder:
    imported = {split.name: split for split in run.splits.all()}
    rates, rungs = {}, []
    for name in SPLITS:
        source: ErrorSource | None = None
        rate = None
        if name == "test" and name in imported and not hasattr(run, "reveal"):
            source = "hidden"
        elif name in imported:
            source, rate = "imported", error_rates.rate_for_ceilings(imported[name])
        elif typed := run.typed_errors.get(name):
            source, rate = "typed", stated_error_rate(**typed)
        if rate:
            rates[name] = rate
        examples = rate.count.total if rate and rate.count else None
        rungs.append(Rung(rate.estimate if rate else None, examples, name, source))

    levels, target = human_levels(run.project), run.project.target
    on_train, on_dev = best_level(levels, "train"), best_level(levels, "dev")
    train_level, dev_level = (best.error_rate if best else None for best in (on_train, on_dev))
    gaps = diagnose(rates, train_level, dev_level, target)
    overfitting = error_rates.overfitting(imported["dev"]) if "dev" in imported else None
    return Ladder(
        **vars(gaps),
        target_is_stated=target is not None,
        ladder=rungs,
        human_levels=levels,
        optimal=on_train or on_dev,
        optimal_on_dev=on_dev if on_train else None,
        eyeball_overfit=overfitting.alarm if overfitting else None,
        curve=learning_curve(run, gaps.target),
    )
