"""Pages that show a record, or the state of the instance."""

import json

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from ledger.models import Claim, Event, Notification, ReproPlan, ReviewComment, ReviewRound, Run
from ledger.services.notifications import notification_mark_read
from registry.instance.status import instance_status
from registry.web.admin.access import member_actor, own_row
from registry.web.admin.jobs import call
from registry.web.admin.pages import address_of, done, page, paged


def run_page(request: HttpRequest, pk: int) -> HttpResponse:
    actor, run = own_row(request, Run.objects, pk)
    claims = paged(request, Claim.objects.filter(run=run).live().order_by("pk"))
    # Pairs, because a template would take a metric called "items" for the method.
    listed = {name: sorted(getattr(run, name).items()) for name in ("metrics", "inputs", "outputs")}
    return page(request, actor, "run", run=run, page=claims, **listed)


@require_POST
def erase_log(request: HttpRequest, pk: int) -> HttpResponse:
    actor, run = own_row(request, Run.objects, pk)
    call(actor, "run_log_erase", run_id=run.uid)
    return done(request, _("The run's output is erased."), address_of(run))


def event_page(request: HttpRequest, pk: int) -> HttpResponse:
    actor, event = own_row(request, Event.objects, pk)
    return page(
        request, actor, "event", event=event, data=json.dumps(json.loads(event.data), indent=2, ensure_ascii=False)
    )


def notification_page(request: HttpRequest, pk: int) -> HttpResponse:
    actor, notification = own_row(request, Notification.objects, pk)
    is_unread = not notification.read_by.filter(user=request.user.pk).exists()
    return page(request, actor, "notification", notification=notification, is_unread=is_unread)


@require_POST
def dismiss(request: HttpRequest, pk: int) -> HttpResponse:
    notification_mark_read(*own_row(request, Notification.objects, pk))
    return redirect("admin:index")


def round_page(request: HttpRequest, pk: int) -> HttpResponse:
    actor, review = own_row(request, ReviewRound.objects, pk)
    title = _("Review round %(number)d") % {"number": review.number}
    return page(request, actor, "round", title=title, review=review, page=paged(request, review.report["findings"]))


def plan_page(request: HttpRequest, pk: int) -> HttpResponse:
    actor, plan = own_row(request, ReproPlan.objects, pk)
    return page(request, actor, "plan", title=str(plan), plan=plan)


def status_page(request: HttpRequest) -> HttpResponse:
    return page(request, member_actor(request), "status", instance=instance_status())


def comment_page(request: HttpRequest, pk: int) -> HttpResponse:
    actor, comment = own_row(request, ReviewComment.objects, pk)
    return page(request, actor, "comment", comment=comment)
