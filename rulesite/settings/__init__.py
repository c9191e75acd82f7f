"""Settings come from the environment, one module to an area. docs/reference/settings.md lists them."""

from rulesite.settings.admin import *
from rulesite.settings.answers import *
from rulesite.settings.api import *
from rulesite.settings.base import *
from rulesite.settings.oauth import *
from rulesite.settings.search import *
from rulesite.settings.security import *
from rulesite.settings.services import *
from rulesite.settings.site import *
