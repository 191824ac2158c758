from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from ledger.compiled_queries import compiled
from ledger.models import Member, Project


def test_a_query_is_built_once_and_read_afresh_on_any_thread(transactional_db, owner, outsider):
    built = []

    @compiled
    def members(project_id):
        built.append(project_id)
        return Member.objects.filter(project=project_id).select_related("project")

    assert (members(owner.project.pk), members(outsider.project.pk)) == ([owner.member], [outsider.member])
    Project.objects.update(max_hits=7)
    with ThreadPoolExecutor(1) as elsewhere:
        [member] = elsewhere.submit(members, owner.project.pk).result()
        elsewhere.submit(lambda: connection.close())
    assert (member.project.max_hits, built) == (7, [owner.project.pk, outsider.project.pk])
