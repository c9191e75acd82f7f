"""Answer stages, the language model and the question log."""

from django.core.exceptions import ImproperlyConfigured

from rulesite.settings import environment as env

ANSWER_STAGES = env.items(
    "RULESITE_STAGES",
    ["cache", "rule", "ruling", "legality", "rulings", "glossary", "card", "model", "quote"],
)
ANSWER_TOOLS = env.items("RULESITE_TOOLS")

ANSWER_DEFAULT_MODEL = "claude-sonnet-5-6"
ANSWER_MODEL = env.text("RULESITE_LANGUAGE_MODEL", ANSWER_DEFAULT_MODEL)
if _LOCAL := env.text("RULESITE_LOCAL_MODEL_URL"):
    ANSWER_BASE_URL = _LOCAL.rstrip("/").removesuffix("/v1")
    # The SDK insists on a key, and Anthropic's is not for another server to see.
    ANSWER_API_KEY = env.text("RULESITE_LOCAL_MODEL_KEY", "none")
    ANSWER_PLAIN_EVIDENCE = True
else:
    ANSWER_BASE_URL = env.text("ANTHROPIC_BASE_URL", "https://api.anthropic.com")
    ANSWER_API_KEY = env.text("ANTHROPIC_API_KEY")
    ANSWER_PLAIN_EVIDENCE = "claude" not in ANSWER_MODEL.lower()
ANSWER_MODEL_IS_LOCAL = bool(_LOCAL)
ANSWER_PLAIN_EVIDENCE = env.flag("RULESITE_PLAIN_EVIDENCE", ANSWER_PLAIN_EVIDENCE)
if ANSWER_MODEL.lower() == "off":
    ANSWER_API_KEY = ""
if ANSWER_API_KEY and not ANSWER_BASE_URL.startswith(("http://", "https://")):
    raise ImproperlyConfigured(
        "RULESITE_LOCAL_MODEL_URL and ANTHROPIC_BASE_URL must look like http://localhost:11434."
    )

ANSWER_CONTEXT_TOKENS = env.number("RULESITE_CONTEXT_TOKENS", 4_096 if _LOCAL else 32_000, least=2_000)
ANSWER_TOOL_STEPS = env.number("RULESITE_TOOL_STEPS", 4)
ANSWER_TIMEOUT = env.number("RULESITE_ANSWER_TIMEOUT", 60, least=1)
ANSWER_DAILY_TOKENS = env.number("RULESITE_DAILY_TOKENS", 1_000_000)
ANSWER_VISITOR_QUESTIONS = env.number("RULESITE_VISITOR_QUESTIONS", 20)
TOKEN_PRICE = env.amount("RULESITE_TOKEN_PRICE", 3)  # dollars for a million tokens of input

QUESTION_LOG = env.flag("RULESITE_QUESTION_LOG", True)
QUESTION_LOG_DAYS = env.number("RULESITE_QUESTION_LOG_DAYS", 90, least=1)
