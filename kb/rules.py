"""The site's own frame rules."""

from ingest.crash import Rule
from kb.models import FrameRule


def current_rules() -> tuple[Rule, ...]:
    return tuple(rule.as_rule() for rule in FrameRule.objects.order_by("id"))
