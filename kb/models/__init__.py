from kb.models.accounts import Token, User
from kb.models.bugs import Bug, Change, Distinction, Fact, Group, Suggestion
from kb.models.projects import Project
from kb.models.reports import IdempotencyKey, Report, Repro
from kb.models.search import Stack, Term
from kb.models.signatures import FrameRule, Signature
from kb.models.sources import Repository, Tracker
from kb.models.work import Work

__all__ = [
    "Bug",
    "Change",
    "Distinction",
    "Fact",
    "FrameRule",
    "Group",
    "IdempotencyKey",
    "Project",
    "Report",
    "Repository",
    "Repro",
    "Signature",
    "Stack",
    "Suggestion",
    "Term",
    "Token",
    "Tracker",
    "User",
    "Work",
]
