from django.contrib import admin
from django.urls import include, path

admin.autodiscover()

urlpatterns = [
    path("admin/", admin.site.urls),
    path("api/", include("rulesite.api.urls")),
    path("", include("rulesite.oauth.urls")),
    path("", include("rulesite.site.urls")),
]
