"""Background work that is waiting, or that has failed."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from corpus.admin.pages import badge, run_each
from corpus.admin.scoped import ScopedAdmin, View
from corpus.jobs import retry_job
from corpus.models import Job, Role


@admin.register(Job)
class JobAdmin(ScopedAdmin):
    view_role = Role.EDITOR
    introduction = (
        "Imports and search updates in hand. A finished job leaves the list, and a failed one stays."
    )
    list_display = ["name", "standing", "cause", "attempts", "created_at", "game"]
    list_display_links = None
    list_filter = ["status"]
    actions = ["retry"]
    fields = ["name", "game", "status", "attempts", "error"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        """A job that belongs to no game is the administrator's."""
        jobs = Job.objects.all() if request.user.is_superuser else super().get_queryset(request)
        return jobs.select_related("game")

    def row_views(self) -> dict[str, View]:
        return {"retry": require_POST(self.retry_view)}

    def retry_view(self, request: HttpRequest, job: Job) -> HttpResponse:
        self.retry(request, Job.objects.filter(pk=job.pk))
        return HttpResponseRedirect(reverse("admin:index"))

    @admin.action(description="Try again", permissions=["editor"])
    def retry(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        failed = jobs.filter(status=Job.Status.FAILED)
        run_each(request, failed, lambda job: retry_job(job, by=request.user), "Queued again:", "job")

    @admin.display(description="Status", ordering="status")
    def standing(self, job: Job) -> str:
        if job.status == Job.Status.FAILED:
            return badge("Failed", "bad")
        return badge("Retrying", "warning") if job.error else badge(job.get_status_display(), "info")

    def cause(self, job: Job) -> str:
        return job.error
