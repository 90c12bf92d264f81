"""Roles and API tokens."""

import secrets
from collections.abc import Sequence
from hashlib import sha256

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from ingest.errors import InputError
from kb.models import Project, Token, User


def triaged_projects(user: User | AnonymousUser) -> QuerySet[Project]:
    if not isinstance(user, User):
        return Project.objects.none()
    return Project.objects.all() if user.is_staff or user.triages_all else user.triaged_projects.all()


def may_triage(user: User | AnonymousUser, project: Project) -> bool:
    return triaged_projects(user).filter(pk=project.pk).exists()


def account_named(name: str, **if_new: bool) -> User:
    """A new account has no password."""
    try:
        User._meta.get_field("username").clean(name, None)
    except ValidationError as error:
        raise InputError(f"{name[:60]!r} cannot name an account. {error.messages[0]}") from None
    return User.objects.filter(username=name).first() or User.objects.create_user(name, None, None, **if_new)


def create_token(user: User, name: str, *, read_only: bool = False) -> str:
    """Returns the token itself, which is not kept."""
    secret = f"crashkb_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=name[:100], digest=_digest(secret), read_only=read_only)
    return secret


def find_token(secret: str) -> Token | None:
    return Token.objects.select_related("user").filter(digest=_digest(secret), user__is_active=True).first()


def _digest(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()


def set_roles(user: User, role: str, project_slugs: Sequence[str]) -> None:
    """`role` is `blocked`, `reporter`, `triager` (of every project) or `staff`."""
    projects = list(Project.objects.filter(slug__in=project_slugs))
    if unknown := set(project_slugs) - {project.slug for project in projects}:
        raise InputError(f"there is no project {min(unknown)[:60]!r}")
    user.is_active, user.triages_all, user.is_staff = role != "blocked", role == "triager", role == "staff"
    user.save()
    user.triaged_projects.set(projects)
