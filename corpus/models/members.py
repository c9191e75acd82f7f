from django.conf import settings
from django.db import models

from corpus.models.games import Game, Role


class Membership(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=12, choices=Role)

    class Meta:
        verbose_name = "member"
        constraints = [models.UniqueConstraint(fields=["game", "user"], name="one_role_per_game")]

    def __str__(self) -> str:
        return f"{self.user}, {self.role} of {self.game}"


class Secret(models.Model):
    """A random value that is shown once. Only its SHA-256 is stored."""

    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


class Invitation(Secret):
    game = models.ForeignKey(Game, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=12, choices=Role, default=Role.EDITOR)
    note = models.CharField("for", max_length=200, blank=True, help_text="A reminder of who gets the link.")
    invited_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True, editable=False)

    def __str__(self) -> str:
        return f"Invitation to {self.game} as {self.role}"


class ApiToken(Secret):
    """Acts with its user's roles."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100, help_text="What uses it, such as “Discord bot”.")
    last_used_on = models.DateField(null=True, editable=False)
    revoked_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = "API token"

    def __str__(self) -> str:
        return self.name
