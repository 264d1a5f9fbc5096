"""How similar rows are to those tagged with a category, and comments to one another."""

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
# The weight, in rows, of the prior that a category is distributed like all the rows.
PRIOR_ROWS = 2
# A log likelihood ratio that one of a dozen measures seldom reaches by chance.
MIN_EVIDENCE = 4
MAX_GROUP_DISTANCE = 0.8
MIN_GROUP_SIZE = 2
# From a negation to the end of its clause.
NEGATED = re.compile(
    r"\b(?:not(?! only| just)|no|non|never|neither|without|cannot|\w+n['’]t|isnt)\b-?"
    r"(.*?)(?=[,.;:!?()–—]| - |\b(?:but|just|only|and|because|so|though|although)\b|$)"
)


@dataclass(frozen=True)
class Group:
    """`members` are indices of comments, and `name` is the most typical of them."""

    name: str
    members: list[int]


def text_vectors(texts: Sequence[str]) -> Vectors:
    """TF-IDF of character n-grams, which also works for languages without spaces."""
    matrix = _tf_idf([" ".join(_words(text[:COMPARED_CHARACTERS])) for text in texts])
    used = matrix[:, np.union1d(matrix.indices, [0])]
    return unit_vectors(used if used.shape[1] > DIMENSIONS else used.toarray())


def unit_vectors(matrix: Any) -> Vectors:
    """Reduce rows to 256 dimensions, centred and normalised, so that a dot product is a cosine."""
    from sklearn.decomposition import TruncatedSVD

    if matrix.shape[1] > DIMENSIONS:
        width = min(DIMENSIONS if matrix.shape[0] < 10_000 else DIMENSIONS // 4, matrix.shape[0])
        with np.errstate(all="ignore"):
            matrix = TruncatedSVD(width, n_iter=3, random_state=0).fit_transform(matrix)
    centred = np.asarray(matrix - matrix.mean(axis=0), np.float32)
    return np.asarray(centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-12))


def normal_scores(measures: Floats) -> Vectors:
    """Replace each value by the normal score of its rank, so that no unit or outlier dominates."""
    from scipy.special import ndtri
    from scipy.stats import rankdata

    ranks = rankdata(measures, axis=0, nan_policy="omit")
    scores = np.nan_to_num(ndtri(ranks / ((~np.isnan(ranks)).sum(axis=0) + 1)))
    standardised = (scores - scores.mean(axis=0)) / np.maximum(scores.std(axis=0), 1e-9)
    return np.asarray(standardised, np.float32)


def cosine_to_mean(vectors: Vectors, tagged: Indices) -> Vectors:
    """Score each row by its cosine to the mean of the tagged rows."""
    return np.asarray(vectors @ vectors[tagged].mean(axis=0))


def likelihood_ratios(vectors: Vectors, tagged: Indices) -> Vectors:
    """Score how much likelier each row is among the tagged rows than among all (naive Bayes).

    Only the measures that set the tagged rows apart count, since the rest only add noise.
    """
    tagged_rows = vectors[tagged]
    weight = len(tagged) / (len(tagged) + PRIOR_ROWS)
    mean = weight * tagged_rows.mean(axis=0)
    variance = weight * tagged_rows.var(axis=0) + 1 - weight
    ratios = (vectors**2 - (vectors - mean) ** 2 / variance - np.log(variance)) / 2
    evidence = ratios[tagged].sum(axis=0)
    informative = evidence >= min(MIN_EVIDENCE, evidence.max())
    return np.asarray(ratios[:, informative].sum(axis=1))


def group_comments(texts: Sequence[str]) -> list[Group]:
    """Cluster by average linkage on the cosine distance of TF-IDF. The largest group is first."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    if len(texts) < MIN_GROUP_SIZE:
        return []
    # There are too few comments for IDF to discount common words, so drop stop words.
    informative = (
        [w for w in words if w.lower() not in ENGLISH_STOP_WORDS] or words
        for words in map(_words_with_negation, texts)
    )
    vectors = _tf_idf([" ".join(words) for words in informative])
    similarities = (vectors @ vectors.T).toarray()
    tree = linkage(squareform(np.maximum(1 - similarities, 0), checks=False), "average")
    clusters = fcluster(tree, MAX_GROUP_DISTANCE, "distance")
    groups = []
    for group, size in Counter(clusters.tolist()).most_common():
        if size >= MIN_GROUP_SIZE:
            members = np.flatnonzero(clusters == group)
            typical = members[similarities[np.ix_(members, members)].sum(axis=1).argmax()]
            groups.append(Group(texts[typical], members.tolist()))
    return groups


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _words_with_negation(text: str) -> list[str]:
    """Negated words are in capitals, so "not blurry" is like "isn't blurry" and unlike "blurry"."""
    marked = NEGATED.sub(lambda match: match[1].upper() or match[0], text.casefold())
    return re.findall(r"\w+", marked)


def _tf_idf(texts: Sequence[str]) -> Any:
    from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

    parts = HashingVectorizer(
        analyzer="char_wb", ngram_range=(3, 4), n_features=2**15, lowercase=False,
        alternate_sign=False, norm=None, dtype=np.float32,
    )  # fmt: skip
    return TfidfTransformer(sublinear_tf=True).fit_transform(parts.transform(texts))
