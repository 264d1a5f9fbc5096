"""Samples for the statistics, made without a database."""

import numpy as np

from annotations.stats.findings.report import Sample, Votes
from annotations.stats.findings.shares import Tags
from annotations.stats.labels.mislabels import Verdicts


def reviewed_sample(ticked, **tags):
    every, none = np.ones(len(ticked), bool), np.zeros(len(ticked), bool)
    no_votes = np.zeros((0, ticked.shape[1]), int)
    return Sample(
        Tags(every, np.ones_like(ticked), ticked, np.zeros_like(ticked), **tags),
        Verdicts(every, none, none, none, none),
        Votes(no_votes, no_votes, 0),
    )
