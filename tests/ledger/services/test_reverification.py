from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from ledger.models import Citation, Claim, Gate, Notification, Paper, Project
from ledger.services import references, reverification
from ledger.services.notifications import notification_mark_read
from ledger.services.reverification import references_due, references_reverify
from retrieval.models import CachedAnswer
from tests.fixtures.ledger import VERBATIM, WORK
from tests.fixtures.manuscripts import CITING, files_argument
from tests.fixtures.schedule import a_week_later, fall_due
from tests.standin.server import SOURCES

DOI = WORK["doi"]


def standing():
    kinds = list(Notification.objects.order_by("pk").values_list("kind", flat=True))
    return Claim.objects.get().status, "stale" if Gate.objects.get().stale else "fresh", kinds


def publish_notices(sources, *kinds):
    notices = [
        {"DOI": f"{DOI}.{n}", "type": kind, "source": "publisher", "updated": {"date-parts": [[2024, n, 1]]}}
        for n, kind in enumerate(kinds, 1)
    ]
    sources.change(sources.standin.store.by_doi(DOI), crossref={"updated-by": notices})


def due_within_hours():
    return Paper.objects.get().due_at < timezone.now() + timedelta(hours=2)


def test_nothing_is_asked_before_it_is_due(passed_gate, sources):
    sources.reset()
    CachedAnswer.objects.all().delete()
    assert (references_reverify(), sources.requests()) == (0, [])


def test_a_quiet_week_renews_the_dates_and_adds_nothing_to_the_chain(passed_gate, project):
    events, checked_at = project.events.count(), Claim.objects.get().checked_at
    assert (a_week_later(), references_due(), due_within_hours()) == (2, 0, False)
    assert (standing(), project.events.count()) == (("verified", "fresh", []), events)
    assert Claim.objects.get().checked_at > checked_at


def test_a_retraction_contradicts_makes_stale_and_tells_once(passed_gate, sources):
    sources.retract(DOI)
    for _ in range(2):
        a_week_later()
        assert standing() == ("contradicted", "stale", ["retraction"])
    told = Notification.objects.get()
    assert told.sentences == [{"manuscript": "paper.tex", "file": "paper.tex", "line": 3, "text": VERBATIM}]
    assert (told.title, told.claims) == (WORK["title"], [Claim.objects.get().public_id])
    assert "2024-05-01" in told.message


def test_a_retraction_names_the_row_of_a_table_that_cites_the_work(paper_id, hand_in, sources):
    hand_in(r"\begin{tabular}{lr} Method & Kept \\ Tidal~\cite{tidal} & 40 \\ Ours & 30 \end{tabular}")
    sources.retract(DOI)
    a_week_later()
    assert [row["text"] for row in Notification.objects.get().sentences] == ["Tidal | 40"]


def test_only_the_latest_versions_sentences_on_that_work_are_named(passed_gate, sources, hand_in):
    hand_in("Tools exist~\\cite{site}.\n\nWaves help~\\cite{tidal}.\n\n" + CITING.replace("~\\cite{tidal}", ""))
    sources.retract(DOI)
    a_week_later()
    named = [(sentence["line"], sentence["text"]) for sentence in Notification.objects.get().sentences]
    assert named == [(5, "Waves help."), (7, VERBATIM)]


@pytest.mark.parametrize(("published", "told"), [("correction", "correction"), ("expression_of_concern", "concern")])
def test_a_correction_or_a_concern_only_notifies(passed_gate, sources, published, told):
    for count in (1, 1, 2):
        publish_notices(sources, *[published] * count)
        a_week_later()
        assert standing() == ("verified", "fresh", [told] * count)


def test_a_notice_that_was_known_from_the_start_is_no_news(sources, call):
    sources.add(**WORK)
    publish_notices(sources, "correction")
    call("paper_ingest", identifier=DOI)
    assert (a_week_later(), Notification.objects.count()) == (1, 0)


def test_an_identifier_that_comes_to_name_another_work_is_told(sources, call):
    work = sources.add(**WORK)
    call("paper_ingest", identifier=DOI, title=WORK["title"], authors=WORK["authors"])
    sources.change(work, title="Glacier Phonology of Gated Lanterns", authors=["Cy Test"])
    a_week_later()
    assert Notification.objects.get().kind == "different_work"


@pytest.mark.parametrize("fault", ["outage", "429", "html", "truncated"])
def test_an_outage_changes_no_status_and_is_tried_again_soon(passed_gate, sources, project, fault):
    events, checked_at = project.events.count(), Claim.objects.get().checked_at
    for source in SOURCES:
        sources.fault(source, fault)
    a_week_later()
    assert (standing(), project.events.count()) == (("verified", "fresh", []), events)
    assert (Claim.objects.get().checked_at, due_within_hours()) == (checked_at, True)


def test_a_retraction_is_not_final_until_a_second_answer_agrees(passed_gate, sources, monkeypatch):
    def down_by_the_second_time(entries, *, fresh, **options):
        for source in SOURCES:
            sources.fault(source, "outage" if fresh else "none")
        return verify(entries, fresh=fresh, **options)

    verify = references.verify
    sources.retract(DOI)
    with monkeypatch.context() as patch:
        patch.setattr(references, "verify", down_by_the_second_time)
        a_week_later()
    assert (standing(), due_within_hours()) == (("unverified", "stale", ["retraction"]), True)
    sources.reset()
    a_week_later()
    assert standing() == ("contradicted", "stale", ["retraction"])


def test_a_retraction_that_a_members_own_check_finds_is_told_to_all(passed_gate, sources, call):
    sources.retract(DOI)
    CachedAnswer.objects.all().delete()
    Paper.objects.update(checked_at=timezone.now() - timedelta(days=2))
    call("claim_check")
    assert standing() == ("contradicted", "stale", ["retraction"])


def test_a_work_is_fetched_once_however_many_projects_cite_it(passed_gate, sources, call, outsider):
    call("paper_ingest", actor=outsider, identifier=DOI.upper(), title=WORK["title"].lower())
    call("manuscript_check", actor=outsider, files=files_argument())
    sources.reset()
    assert (a_week_later(), len(sources.requests())) == (4, 1)


def test_news_reaches_the_rows_that_are_not_due_yet(passed_gate, sources, call, outsider):
    call("paper_ingest", actor=outsider, identifier=DOI)
    sources.retract(DOI)
    CachedAnswer.objects.all().delete()
    outsider.project.papers.update(due_at=timezone.now())
    references_reverify()
    assert standing() == ("contradicted", "stale", ["retraction", "retraction"])
    assert outsider.project.notifications.values_list("sentences", "claims").get() == ([], [])


def test_a_project_with_the_network_off_asks_nothing(passed_gate, sources):
    Project.objects.update(network=False)
    sources.reset()
    assert (a_week_later(), sources.requests()) == (0, [])


def test_a_round_that_is_cut_off_resumes_and_tells_once(passed_gate, sources, monkeypatch):
    def crash(*arguments):
        raise OperationalError

    sources.retract(DOI)
    fall_due()
    with monkeypatch.context() as patch, pytest.raises(OperationalError):
        patch.setattr(reverification, "ROWS_IN_A_WRITE", 1)
        patch.setattr(reverification, "citations_update", crash)
        references_reverify()
    assert (references_due(), references_reverify(), Citation.objects.get().retracted) == (1, 1, True)
    assert standing() == ("contradicted", "stale", ["retraction"])


def test_a_fault_in_one_project_holds_up_no_other(passed_gate, sources, call, outsider, monkeypatch, caplog):
    call("paper_ingest", actor=outsider, identifier=DOI)
    sources.retract(DOI)
    monkeypatch.setattr(reverification, "citations_update", lambda *arguments: 1 / 0)
    a_week_later()
    assert (Notification.objects.get().project, references_due()) == (outsider.project, 0)
    assert "ZeroDivisionError" in caplog.text


def test_each_member_dismisses_a_notification_for_themselves(passed_gate, sources, owner, author, outsider):
    sources.retract(DOI)
    a_week_later()
    notification_mark_read(owner, Notification.objects.get())
    assert list(Notification.objects.get().read_by.all()) == [owner.member]
    assert not outsider.project.notifications.exists()
