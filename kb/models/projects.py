from django.db import models

from kb.models.accounts import User
from kb.models.fields import PackedField, SafeTextField


class Project(models.Model):
    slug = SafeTextField(unique=True)
    #: Other names of the project as a component, in lower case: `clang` for `llvm`.
    aliases = PackedField(default=list)
    triagers = models.ManyToManyField(User, related_name="triaged_projects", blank=True)

    def __str__(self) -> str:
        return self.slug

    def get_absolute_url(self) -> str:
        return f"/projects/{self.slug}/"

    @property
    def names(self) -> tuple[str, ...]:
        """All that name the project's component, the usual one first. `llvm-project` is `llvm`."""
        return tuple(dict.fromkeys([self.slug.removesuffix("-project"), self.slug, *self.aliases]))
