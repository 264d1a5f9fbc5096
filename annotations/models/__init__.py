"""The database holds what people did. Predictions are in Parquet files: see `store`."""

from annotations.models.accounts import SignInLink, User
from annotations.models.analyses import Analysis, Objective
from annotations.models.jobs import Job
from annotations.models.labels import Audit, AuditItem, Correction
from annotations.models.marks import Cell, Comment, Example, Opinion, Row, Sighting, Verdict
from annotations.models.projects import Category, Event, Invitation, Membership, Project, Role
from annotations.models.runs import Reveal, Run, Split
from annotations.models.sheets import Change, Presence, Receipt, Report, Sheet, SignOff
from annotations.models.storage import DatabaseIdentity
from annotations.models.trials import Trial, TrialAnswer

__all__ = [
    "Analysis", "Audit", "AuditItem", "Category", "Cell", "Change", "Comment", "Correction",
    "DatabaseIdentity", "Event", "Example", "Invitation", "Job", "Membership", "Objective",
    "Opinion", "Presence", "Project", "Receipt", "Report", "Reveal", "Role", "Row", "Run", "Sheet",
    "Sighting", "SignInLink", "SignOff", "Split", "Trial", "TrialAnswer", "User", "Verdict",
]  # fmt: skip
