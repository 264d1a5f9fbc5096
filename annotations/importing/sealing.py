"""Decide which rows of an imported file people may see. Nothing else decides this.

- Test is sealed.
- Each dev example has a draw, a number from 0 to 1, and is eyeball if its draw is below the
  project's eyeball fraction. A new example's draw is the hash of its id. An example that the
  project already has keeps its side (eyeball or blackbox), even under another id.
- An example of the project's test split or blackbox stays sealed in whichever split it comes.
- Only an owner can open sealed examples, with a larger eyeball fraction or the `unseal` option.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from annotations.importing.example_hashes import ExampleHashes, id_draws
from annotations.importing.matching import match_examples
from annotations.importing.model_predictions import ModelPredictions
from annotations.stats.findings.shares import Flags

Draws = NDArray[np.float64]


@dataclass(frozen=True)
class HashedSplit:
    examples: ExampleHashes
    open: Flags
    draws: Draws


@dataclass(frozen=True)
class EarlierSplit:
    """A dev or test split that the file is checked against. The fields are those of `Split`."""

    name: str
    load: Callable[[], HashedSplit]
    fraction: float | None = None
    errors_only: bool = False
    states_sides: bool = False
    # Whether an owner opened sealed examples by importing it.
    unsealed: bool = False


@dataclass(frozen=True)
class Sides:
    """The decision for one split of the file. Each array has an entry for every row of the file."""

    rows: Flags
    open: Flags
    # The rows that the project had sealed before: those that stay so, and those now opened.
    kept_sealed: Flags
    unsealed: Flags
    # Whether more was kept sealed than the usual blackbox of a whole dev file.
    kept_unexpectedly: bool
    # Rows that test has under the same id, and that were never in dev.
    from_test: Flags
    # A file of errors that has neither the ids nor the inputs of dev, so any row may be blackbox.
    unrecognisable: bool
    # Dev's hashes, if they had to be computed. They are saved for the next import.
    hashed: HashedSplit | None


def choose_sides(
    model: ModelPredictions, earlier: list[EarlierSplit], salt: str, fraction: float
) -> dict[str, Sides]:
    """Return the decision for each of the file's splits, by name."""
    predictions, earlier = model.predictions, [*earlier]
    sides = {}
    # Test comes first and then dev, because each split is also checked against those before it.
    for name in sorted(predictions.splits, key=lambda name: (name != "test", name != "dev")):
        rows = predictions.splits[name]
        history = _History(int(rows.sum()))
        if name != "test" and earlier:
            history.look_up(model.split_hashes(name), name, earlier)
        if name == "dev":
            draws = id_draws(predictions.ids.filter(rows), salt)
            sides_fixed = any(split.states_sides for split in earlier)
            is_open = _open_dev_rows(model, history, draws, fraction, sides_fixed)
        else:
            draws = np.zeros(rows.sum())
            is_open = ~history.staying_sealed(model.options.unseal) & (name != "test")
        was_sealed = history.staying_sealed(None)
        kept_sealed, unsealed = was_sealed & ~is_open, was_sealed & is_open
        load = partial(_hash_split, model, name, is_open, draws)
        sides[name] = Sides(
            rows=rows,
            open=_to_file_rows(rows, is_open),
            kept_sealed=_to_file_rows(rows, kept_sealed),
            unsealed=_to_file_rows(rows, unsealed),
            kept_unexpectedly=bool((kept_sealed & _expected_open(model, name, history)).any()),
            from_test=_to_file_rows(rows, history.test & history.test_id & ~history.dev.seen),
            unrecognisable=name == "dev" and _unrecognisable(model, history),
            hashed=load() if name == "dev" and earlier else None,
        )
        if name in ("dev", "test") and not is_open.all():
            earlier.append(EarlierSplit(name, load, fraction, unsealed=bool(unsealed.any())))
    return sides


def find_sealed(examples: ExampleHashes, splits: list[EarlierSplit]) -> Flags:
    """Flag the examples that these splits have in blackbox or test."""
    history = _History(len(examples))
    history.look_up(examples, "train", splits)
    return history.staying_sealed(None)


def _open_dev_rows(
    model: ModelPredictions, history: "_History", draws: Draws, fraction: float, sides_fixed: bool
) -> Flags:
    """`sides_fixed` means that earlier files stated the sides, so no fraction moves them."""
    predictions, unseal = model.predictions, model.options.unseal
    rows = predictions.splits["dev"]
    dev = history.dev
    is_open: Flags = np.where(dev.seen, dev.draws, draws) < fraction
    if sides_fixed:
        is_open = np.where(dev.seen, dev.eyeball, is_open)
    if unseal in ("blackbox", "all"):
        is_open |= dev.blackbox | predictions.wrong[rows].all()
    if "eyeball" in predictions.stated_sides:
        is_open |= predictions.stated_sides["eyeball"][rows] & ~dev.blackbox
    if "blackbox" in predictions.stated_sides:
        is_open &= ~predictions.stated_sides["blackbox"][rows]
    if unseal not in ("test", "all"):
        is_open &= ~history.test
    return is_open


def _expected_open(model: ModelPredictions, name: str, history: "_History") -> Flags:
    """Flag the rows that a user would not expect to be sealed as an ordinary blackbox row."""
    predictions = model.predictions
    rows = predictions.splits[name]
    expected: Flags = history.test | (name != "dev" or predictions.wrong[rows].all())
    if "eyeball" in predictions.stated_sides:
        expected |= predictions.stated_sides["eyeball"][rows]
    return expected


def _unrecognisable(model: ModelPredictions, history: "_History") -> bool:
    predictions = model.predictions
    return bool(
        history.has_blackbox
        and predictions.wrong[predictions.splits["dev"]].all()
        and model.options.unseal not in ("blackbox", "all")
        and not history.by_inputs
        and history.recognised.mean() < 0.5
    )


class _DevHistory:
    """The side and draw that earlier dev splits gave each row. The draw is NaN for a new row."""

    def __init__(self, rows: int) -> None:
        self.draws, self.eyeball = np.full(rows, np.nan), np.zeros(rows, bool)
        # The eyeball fraction under which each row got its side.
        self._fractions = np.zeros(rows)

    @property
    def seen(self) -> Flags:
        return np.asarray(~np.isnan(self.draws))

    @property
    def blackbox(self) -> Flags:
        return self.seen & ~self.eyeball

    def apply(self, earlier: EarlierSplit, split: HashedSplit, rows: NDArray[np.intp]) -> None:
        """Apply one earlier split. `rows` has each of our rows' index in it, or -1.

        The first split that has an example decides its side, until an owner chooses another. If a
        later split differs without such a choice, it failed to recognise the example (its media may
        have been missing) and is ignored. A file of errors only never changes a side, because the
        blackbox would be left with too few errors. Examples that version 0.1.0 opened under another
        id, in splits that have no fraction, are sealed again.
        """
        draws = _consistent_draws(split, earlier.fraction)
        fraction = earlier.fraction or draws[split.open].max(initial=0)
        if earlier.fraction is None:
            owner_chose = earlier.states_sides | (draws[rows] == self.draws)
        else:
            may_seal = earlier.states_sides | (fraction < self._fractions)
            owner_chose = earlier.unsealed | (may_seal & self.eyeball)
        updated = (rows >= 0) & ((owner_chose & (not earlier.errors_only)) | ~self.seen)
        self.draws[updated], self.eyeball[updated] = draws[rows[updated]], split.open[rows[updated]]
        self._fractions[updated] = fraction

    def fill_from(self, other: "_DevHistory") -> None:
        unseen = ~self.seen
        self.draws[unseen], self.eyeball[unseen] = other.draws[unseen], other.eyeball[unseen]


class _History:
    """What the earlier splits say about each row of one split of the file."""

    def __init__(self, rows: int) -> None:
        self.dev = _DevHistory(rows)
        self.recognised, self.test, self.test_id = np.zeros((3, rows), bool)
        self.by_inputs = self.has_blackbox = False

    def staying_sealed(self, unseal: str | None) -> Flags:
        blackbox = self.dev.blackbox & (unseal not in ("blackbox", "all"))
        return blackbox | (self.test & (unseal not in ("test", "all")))

    def look_up(self, examples: ExampleHashes, name: str, splits: list[EarlierSplit]) -> None:
        by_id = _DevHistory(len(examples))
        for earlier, split in _load_distinct(splits):
            match = match_examples(split.examples, split.open, examples)
            matched = match.rows >= 0
            self.recognised |= matched
            if earlier.name == "test":
                # An example that people have already seen in eyeball is not sealed by test.
                self.test |= matched & ~self.dev.eyeball
                self.test_id |= matched & (match.rows == match.same_id)
                continue
            self.by_inputs |= match.by_inputs
            self.has_blackbox |= not split.open.all()
            if earlier.unsealed and not earlier.errors_only:
                self.test &= ~(matched & split.open[match.rows])
            self.dev.apply(earlier, split, np.where(self.test, -1, match.rows))
            by_id.apply(earlier, split, np.where(self.test, -1, match.same_id))
        if name == "dev":
            # Within dev, an id keeps its side unless its row is known to be another example.
            self.dev.fill_from(by_id)


def _consistent_draws(split: HashedSplit, fraction: float | None) -> Draws:
    """If an example's side did not come from its id, rescale its draw into that side's range."""
    if fraction is None:
        return split.draws
    draws, below = split.draws, split.draws < fraction
    moved = draws.copy()
    up, down = below & ~split.open, ~below & split.open
    moved[up] = fraction + draws[up] / fraction * (1 - fraction)
    moved[down] = (draws[down] - fraction) / (1 - fraction) * fraction
    return moved


def _load_distinct(splits: list[EarlierSplit]) -> Iterator[tuple[EarlierSplit, HashedSplit]]:
    """Skip a split that equals the one before it, as most runs' splits do."""
    last: dict[str, object] = {}
    for earlier in splits:
        split = earlier.load()
        examples = split.examples
        content = examples.labels + examples.media + examples.all_inputs + split.open
        checksum = int((examples.exact_ids * (2 * content + 1)).sum())
        settings = earlier.fraction, earlier.errors_only, earlier.unsealed
        state = checksum, [*examples.columns], settings
        if last.get(earlier.name) != state:
            last[earlier.name] = state
            yield earlier, split


def _hash_split(model: ModelPredictions, name: str, is_open: Flags, draws: Draws) -> HashedSplit:
    return HashedSplit(model.split_hashes(name), is_open, draws)


def _to_file_rows(rows: Flags, flags: Flags) -> Flags:
    in_file = np.zeros_like(rows)
    in_file[rows] = flags
    return in_file
