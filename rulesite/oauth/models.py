from oauth2_provider.models import RefreshToken


class Connection(RefreshToken):
    """One login of an assistant to an account. Each renewal makes a new row of the same family."""

    class Meta:
        proxy = True
        verbose_name = "connected assistant"

    def __str__(self) -> str:
        return f"{self.application.name or 'An assistant'}, as {self.user}"
