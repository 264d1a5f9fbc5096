"""How alike rows are: to those already in a category, and among comments to one another."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotations.stats.metrics import Floats, Indices

Vectors = NDArray[np.float32]
COMPARED_CHARACTERS = 2000
DIMENSIONS = 256
# How many rows' worth of belief that a category is as varied as all the rows are.
PRIOR_ROWS = 2
# A log likelihood ratio that one of a dozen measures seldom reaches by chance.
LEAST_EVIDENCE = 4
GROUP_DISTANCE = 0.8
FEWEST_IN_A_GROUP = 2
# From a negation to the end of its clause.
NEGATED = re.compile(
    r"\b(?:not(?! only| just)|no|non|never|neither|without|cannot|\w+n['’]t|isnt)\b-?"
    r"(.*?)(?=[,.;:!?()–—]| - |\b(?:but|just|only|and|because|so|though|although)\b|$)"
)


@dataclass(frozen=True)
class Group:
    """`members` are places among the comments, and `name` is the most typical of them."""

    name: str
    members: list[int]


def text_vectors(texts: Sequence[str]) -> Vectors:
    """TF-IDF of words and of their parts, which also works where words have no spaces."""
    matrix = _tf_idf([" ".join(_words(text[:COMPARED_CHARACTERS])) for text in texts])
    used = matrix[:, np.union1d(matrix.indices, [0])]
    return directions(used if used.shape[1] > DIMENSIONS else used.toarray())


def directions(matrix: Any) -> Vectors:
    """At most 256 numbers a row, centred and of length one, so that a dot product is a cosine."""
    from sklearn.decomposition import TruncatedSVD

    if matrix.shape[1] > DIMENSIONS:
        width = min(DIMENSIONS if matrix.shape[0] < 10_000 else DIMENSIONS // 4, matrix.shape[0])
        with np.errstate(all="ignore"):
            matrix = TruncatedSVD(width, n_iter=3, random_state=0).fit_transform(matrix)
    centred = np.asarray(matrix - matrix.mean(axis=0), np.float32)
    return np.asarray(centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-12))


def profiles(measures: Floats) -> Vectors:
    """Each measure as a normal score of its rank, so that no unit or outlier counts for more."""
    from scipy.special import ndtri
    from scipy.stats import rankdata

    ranks = rankdata(measures, axis=0, nan_policy="omit")
    scores = np.nan_to_num(ndtri(ranks / ((~np.isnan(ranks)).sum(axis=0) + 1)))
    return np.asarray(
        (scores - scores.mean(axis=0)) / np.maximum(scores.std(axis=0), 1e-9), np.float32
    )


def by_direction(vectors: Vectors, seeds: Indices) -> Vectors:
    """The cosine to the seeds' mean."""
    return np.asarray(vectors @ vectors[seeds].mean(axis=0))


def by_profile(vectors: Vectors, seeds: Indices) -> Vectors:
    """How much likelier a row is among the seeds than among all, with a normal for each measure.

    Only the measures that set the seeds apart count, or the rest would drown them.
    """
    known = vectors[seeds]
    weight = len(seeds) / (len(seeds) + PRIOR_ROWS)
    mean, variance = weight * known.mean(axis=0), weight * known.var(axis=0) + 1 - weight
    ratios = (vectors**2 - (vectors - mean) ** 2 / variance - np.log(variance)) / 2
    evidence = ratios[seeds].sum(axis=0)
    telling = evidence >= min(LEAST_EVIDENCE, evidence.max())
    return np.asarray(ratios[:, telling].sum(axis=1))


def group_comments(texts: Sequence[str]) -> list[Group]:
    """Average linkage on the cosine distance of their TF-IDF, largest group first."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    if len(texts) < FEWEST_IN_A_GROUP:
        return []
    # Comments are too few for their commonest words to be told by counting.
    telling = (
        [w for w in words if w.lower() not in ENGLISH_STOP_WORDS] or words
        for words in map(_signed_words, texts)
    )
    vectors = _tf_idf([" ".join(words) for words in telling])
    alike = (vectors @ vectors.T).toarray()
    tree = linkage(squareform(np.maximum(1 - alike, 0), checks=False), "average")
    which = fcluster(tree, GROUP_DISTANCE, "distance")
    groups = []
    for group, size in Counter(which.tolist()).most_common():
        if size >= FEWEST_IN_A_GROUP:
            members = np.flatnonzero(which == group)
            typical = members[alike[np.ix_(members, members)].sum(axis=1).argmax()]
            groups.append(Group(texts[typical], members.tolist()))
    return groups


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _signed_words(text: str) -> list[str]:
    """Negated words are in capitals, so "not blurry" is like "isn't blurry" and unlike "blurry"."""
    signed = NEGATED.sub(lambda found: found[1].upper() or found[0], text.casefold())
    return re.findall(r"\w+", signed)


def _tf_idf(texts: Sequence[str]) -> Any:
    from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

    parts = HashingVectorizer(
        analyzer="char_wb", ngram_range=(3, 4), n_features=2**15, lowercase=False,
        alternate_sign=False, norm=None, dtype=np.float32,
    )  # fmt: skip
    return TfidfTransformer(sublinear_tf=True).fit_transform(parts.transform(texts))
