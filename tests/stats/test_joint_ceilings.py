from itertools import permutations

import numpy as np

from annotations.stats.findings.joint_ceilings import Causes, joint_ceiling
from annotations.stats.intervals import Count, proportion


def test_the_order_of_the_causes_changes_no_digit():
    causes = Causes(np.arange(10)[:, None] < np.array([1, 2, 3]))
    error = proportion(Count(10, 30))
    first, *others = (joint_ceiling(causes.only(order), error) for order in permutations(range(3)))
    assert others == [first] * 5
