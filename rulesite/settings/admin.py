"""The look of the admin, which is built on django-unfold."""

from rulesite.settings.site import SITE_NAME as _NAME

_SHADES = {
    50: "97.7% .014",
    100: "94.5% .035",
    200: "89.5% .06",
    300: "82% .09",
    400: "73% .11",
    500: "66% .115",
    600: "50% .095",
    700: "44% .08",
    800: "38% .068",
    900: "33% .056",
    950: "24% .04",
}

UNFOLD = {
    "SITE_TITLE": _NAME,
    "SITE_HEADER": _NAME,
    "SITE_SYMBOL": "menu_book",
    "COLORS": {"primary": {str(weight): f"oklch({shade} 258)" for weight, shade in _SHADES.items()}},
    "STYLES": ["/static/admin/rulesite/admin.css"],
    "SCRIPTS": ["/static/admin/rulesite/admin.js"],
    "DASHBOARD_CALLBACK": "rulesite.admin.dashboard.dashboard",
    "SIDEBAR": {"navigation": "rulesite.admin.navigation.navigation"},
}
