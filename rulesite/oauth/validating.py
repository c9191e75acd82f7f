"""What a client may ask for."""

from typing import Any

from oauth2_provider.oauth2_validators import OAuth2Validator

from mcp_bridge.access import EDIT, READ


class Validator(OAuth2Validator):
    def validate_scopes(
        self, client_id: str, scopes: list[str], client: Any, request: Any, *args: Any, **kwargs: Any
    ) -> bool:
        """Clients add scopes from habit, such as offline_access. They are left out rather than refused."""
        request.scopes = [READ, EDIT] if EDIT in scopes else [READ]
        return True
