"""The reader's words for the values that lookups return."""

from django.utils.translation import gettext_lazy as _

NEWS_KINDS = {
    "edition": _("Edition"),
    "erratum": _("Erratum"),
    "revocation": _("Erratum revoked"),
    "ruling": _("Ruling"),
    "legality": _("Legality"),
    "patch_note": _("Patch note"),
}

WORDS = NEWS_KINDS | {
    "section": _("Rule"),
    "rule": _("Rule"),
    "term": _("Glossary"),
    "in_force": _("In force"),
    "past": _("Past"),
    "upcoming": _("Upcoming"),
    "legal": _("Legal"),
    "banned": _("Banned"),
    "restricted": _("Restricted"),
    "suspended": _("Suspended"),
    "not_legal": _("Not legal"),
    "first": _("First printed"),
    "unchanged": _("Unchanged"),
    "added": _("Added"),
    "removed": _("Removed"),
    "edited": _("Reworded"),
    "moved": _("Renumbered"),
    "moved_and_edited": _("Reworded and renumbered"),
}
