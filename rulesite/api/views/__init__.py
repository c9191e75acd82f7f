"""The endpoints, one module to a tag of the OpenAPI document."""
