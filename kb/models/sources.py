"""Where a project's fixes and reports come from."""

from django.db import models

from kb.models.fields import PackedField, SafeTextField
from kb.models.projects import Project


class Repository(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, related_name="repository")
    #: A path or an address.
    location = SafeTextField()
    #: Its releases' versions, oldest first.
    releases = PackedField(default=list)
    refreshed_at = models.DateTimeField(null=True)
    error = SafeTextField(blank=True)

    def __str__(self) -> str:
        return self.location


class Tracker(models.Model):
    """A repository's issues on GitHub."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="trackers")
    #: `owner/repo`
    name = SafeTextField()
    api_url = SafeTextField()
    labels = PackedField(default=list)
    #: False keeps only the issues that hold a crash or a hang.
    keeps_all = models.BooleanField(default=False)
    #: Every issue that was last updated before this has been read.
    read_until = models.DateTimeField(null=True)
    etag = SafeTextField(blank=True)
    synced_at = models.DateTimeField(null=True)
    progress = SafeTextField(blank=True)
    error = SafeTextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "api_url"], name="tracker_tied_once")]

    def __str__(self) -> str:
        return self.name
