"""The configured language model: which games may use it, how it is reached, and what it costs."""

from assistant.language_model.access import may_use_model, model_name, model_obstacle

__all__ = ["may_use_model", "model_name", "model_obstacle"]
