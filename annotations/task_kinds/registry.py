"""Every task kind, by name. A new kind is one module and one line here."""

from annotations.task_kinds.base import TaskKind
from annotations.task_kinds.classification import Classification
from annotations.task_kinds.multilabel import Multilabel
from annotations.task_kinds.regression import Regression
from annotations.task_kinds.text import Text

TASK_KINDS: dict[str, type[TaskKind]] = {
    Classification.name: Classification,
    Multilabel.name: Multilabel,
    Regression.name: Regression,
    Text.name: Text,
}
