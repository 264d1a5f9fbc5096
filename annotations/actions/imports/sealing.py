"""Which rows of an imported file people may see. This is the only place that decides it.

- Test is sealed.
- In dev, an example has a draw from 0 to 1, and is eyeball if that is below the project's fraction.
  A new example's draw is the hash of its id. A known one keeps its side under any id.
- Whatever is in the project's test split or blackbox stays sealed, in whichever split it comes.
- Only an owner opens any, with a larger eyeball fraction or with the `unseal` option.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from annotations.actions.imports.reading import ReadModel
from annotations.actions.imports.split_hashes import HashedSplit, draws_of, hashed_split
from annotations.importing.example_hashes import ExampleHashes
from annotations.importing.matching import match_examples
from annotations.models import Project, Split
from annotations.queries.projects.projects import splits_including_trash
from annotations.task_kinds.base import Flags

Draws = NDArray[np.float64]


@dataclass(frozen=True)
class Sides:
    """Flags for the rows of the file, about one of its splits."""

    open: Flags
    # The rows that the project had sealed before are one or the other.
    kept_sealed: Flags
    unsealed: Flags
    # Whether more was kept sealed than the usual blackbox of a whole dev file.
    kept_unexpectedly: bool
    # Rows that test has under the same id, and that were never in dev.
    from_test: Flags
    # A file of errors that has neither the ids nor the inputs of dev, so any row may be blackbox.
    unrecognisable: bool
    # The hashes of dev, if they were needed, to store so that the next import has them.
    hashed: HashedSplit | None


@dataclass(frozen=True)
class _Source:
    """A dev or test split, with the eyeball fraction that it was stored with."""

    name: str
    load: Callable[[], HashedSplit]
    fraction: float | None = None
    errors_only: bool = False
    states_sides: bool = False
    # Whether an owner opened sealed examples by importing it.
    unsealed: bool = False


def sealing_splits(project: Project) -> list[Split]:
    """The splits that have a say, oldest first. An import starts again if they change under it."""
    return list(
        splits_including_trash(project.pk or 0).filter(name__in=["dev", "test"]).order_by("id")
    )


def seals_examples(split: Split) -> bool:
    return split.open_examples < (split.errors if split.errors_only else split.examples or 0)


def sealed_among(examples: ExampleHashes, project: Project) -> Flags:
    """Which of these examples the project has in its blackbox or test split."""
    known = _Known(len(examples))
    known.learn(examples, "train", _sources(sealing_splits(project), project.salt))
    return known.staying_sealed(None)


def choose_sides(
    read: ReadModel, project: Project, earlier: list[Split], fraction: float | None
) -> dict[str, Sides]:
    """By split name. `fraction` is None while the project has had only files of errors."""
    predictions = read.predictions
    sources = _sources(earlier, project.salt)
    sides = {}
    # Each split of the file is also checked against those before it.
    for name in sorted(predictions.splits, key=lambda name: (name != "test", name != "dev")):
        rows = predictions.splits[name]
        known = _Known(int(rows.sum()))
        if name != "test" and sources:
            known.learn(read.hashes().only(rows), name, sources)
        if name == "dev":
            draws = draws_of(predictions.ids.filter(rows), project.salt)
            fixed = any(source.states_sides for source in sources)
            shown = _dev_sides(read, known, draws, fraction or 1, fixed)
        else:
            draws = np.zeros(rows.sum())
            shown = ~known.staying_sealed(read.options.unseal) & (name != "test")
        before = known.staying_sealed(None)
        load = _in_file(read, rows, shown, draws)
        sides[name] = Sides(
            open=_among(rows, shown),
            kept_sealed=_among(rows, before & ~shown),
            unsealed=_among(rows, before & shown),
            kept_unexpectedly=bool((before & ~shown & _expected_open(read, name, known)).any()),
            from_test=_among(rows, known.test & known.test_id & ~known.dev.seen),
            unrecognisable=name == "dev" and _unrecognisable(read, known),
            hashed=load() if name == "dev" and sources else None,
        )
        if name in ("dev", "test") and not shown.all():
            sources.append(
                _Source(name, load, fraction or 1, unsealed=bool((before & shown).any()))
            )
    return sides


def _dev_sides(
    read: ReadModel, known: "_Known", draws: Draws, fraction: float, fixed: bool
) -> Flags:
    """`fixed` says that the project's files have stated the sides, so no fraction moves them."""
    predictions, unseal = read.predictions, read.options.unseal
    rows = predictions.splits["dev"]
    dev = known.dev
    shown: Flags = np.where(dev.seen, dev.draws, draws) < fraction
    if fixed:
        shown = np.where(dev.seen, dev.eyeball, shown)
    if unseal in ("blackbox", "all"):
        shown |= dev.blackbox | predictions.wrong[rows].all()
    if "eyeball" in predictions.stated:
        shown |= predictions.stated["eyeball"][rows] & ~dev.blackbox
    if "blackbox" in predictions.stated:
        shown &= ~predictions.stated["blackbox"][rows]
    if unseal not in ("test", "all"):
        shown &= ~known.test
    return shown


def _expected_open(read: ReadModel, name: str, known: "_Known") -> Flags:
    """The rows that someone who knows only of dev's blackbox would be surprised to find sealed."""
    predictions = read.predictions
    rows = predictions.splits[name]
    expected: Flags = known.test | (name != "dev" or predictions.wrong[rows].all())
    if "eyeball" in predictions.stated:
        expected |= predictions.stated["eyeball"][rows]
    return expected


def _unrecognisable(read: ReadModel, known: "_Known") -> bool:
    predictions = read.predictions
    return bool(
        known.has_blackbox
        and predictions.wrong[predictions.splits["dev"]].all()
        and read.options.unseal not in ("blackbox", "all")
        and not known.by_inputs
        and known.recognised.mean() < 0.5
    )


class _DevSides:
    """Where earlier dev splits put each row. The draw is NaN for a row that none of them has."""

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

    def take(self, source: _Source, split: HashedSplit, rows: NDArray[np.intp]) -> None:
        """The first split with an example decides its side, until an owner chooses another.

        A later split that differs for no such reason did not recognise the example, as when its
        media had not come. Opening errors alone would leave a blackbox with too few of them, so
        that does not last. Nor does what version 0.1.0, whose splits have no fraction, opened
        under another id.
        """
        draws = _draws_that_fit(split, source.fraction)
        fraction = source.fraction or draws[split.open].max(initial=0)
        if source.fraction is None:
            chosen = source.states_sides | (draws[rows] == self.draws)
        else:
            may_seal = source.states_sides | (fraction < self._fractions)
            chosen = source.unsealed | (may_seal & self.eyeball)
        taken = (rows >= 0) & ((chosen & (not source.errors_only)) | ~self.seen)
        self.draws[taken], self.eyeball[taken] = draws[rows[taken]], split.open[rows[taken]]
        self._fractions[taken] = fraction

    def fill_from(self, other: "_DevSides") -> None:
        unseen = ~self.seen
        self.draws[unseen], self.eyeball[unseen] = other.draws[unseen], other.eyeball[unseen]


class _Known:
    """What the project's splits say about each row of one split of the file."""

    def __init__(self, rows: int) -> None:
        self.dev = _DevSides(rows)
        self.recognised, self.test, self.test_id = np.zeros((3, rows), bool)
        self.by_inputs = self.has_blackbox = False

    def staying_sealed(self, unseal: str | None) -> Flags:
        blackbox = self.dev.blackbox & (unseal not in ("blackbox", "all"))
        return blackbox | (self.test & (unseal not in ("test", "all")))

    def learn(self, examples: ExampleHashes, name: str, sources: list[_Source]) -> None:
        by_id = _DevSides(len(examples))
        for source, split in _without_repeats(sources):
            match = match_examples(split.examples, split.open, examples)
            found = match.rows >= 0
            self.recognised |= found
            if source.name == "test":
                # What people had already seen in eyeball is no secret.
                self.test |= found & ~self.dev.eyeball
                self.test_id |= found & (match.rows == match.same_id)
                continue
            self.by_inputs |= match.by_inputs
            self.has_blackbox |= not split.open.all()
            if source.unsealed and not source.errors_only:
                self.test &= ~(found & split.open[match.rows])
            self.dev.take(source, split, np.where(self.test, -1, match.rows))
            by_id.take(source, split, np.where(self.test, -1, match.same_id))
        if name == "dev":
            # Within dev, an id keeps its side unless its row is known to be another example.
            self.dev.fill_from(by_id)


def _draws_that_fit(split: HashedSplit, fraction: float | None) -> Draws:
    """An example that did not get its side from its id has its draw moved, evenly, to that side."""
    if fraction is None:
        return split.draws
    draws, below = split.draws, split.draws < fraction
    moved = draws.copy()
    up, down = below & ~split.open, ~below & split.open
    moved[up] = fraction + draws[up] / fraction * (1 - fraction)
    moved[down] = (draws[down] - fraction) / (1 - fraction) * fraction
    return moved


def _without_repeats(sources: list[_Source]) -> Iterator[tuple[_Source, HashedSplit]]:
    """Most runs have the same examples on the same sides as the one before."""
    last: dict[str, object] = {}
    for source in sources:
        split = source.load()
        examples = split.examples
        content = examples.labels + examples.media + examples.all_inputs + split.open
        checksum = int((examples.exact_ids * (2 * content + 1)).sum())
        state = (
            checksum,
            [*examples.columns],
            source.fraction,
            source.errors_only,
            source.unsealed,
        )
        if last.get(source.name) != state:
            last[source.name] = state
            yield source, split


def _sources(splits: list[Split], salt: str) -> list[_Source]:
    return [_stored(split, salt) for split in splits] if any(map(seals_examples, splits)) else []


def _stored(split: Split, salt: str) -> _Source:
    return _Source(
        split.name,
        lambda: hashed_split(split, salt),
        split.eyeball_fraction,
        split.errors_only,
        split.states_sides,
        split.unsealed > 0,
    )


def _in_file(read: ReadModel, rows: Flags, shown: Flags, draws: Draws) -> Callable[[], HashedSplit]:
    return lambda: HashedSplit(read.hashes().only(rows), shown, draws)


def _among(rows: Flags, flags: Flags) -> Flags:
    spread = np.zeros_like(rows)
    spread[rows] = flags
    return spread
