"""Storing a client's secret."""

from django.contrib.auth.hashers import PBKDF2PasswordHasher


class ClientSecretHasher(PBKDF2PasswordHasher):
    """A fast hash will do, because the secret is random and long, and anyone may have the site make one."""

    algorithm = "client_secret"
    iterations = 1
