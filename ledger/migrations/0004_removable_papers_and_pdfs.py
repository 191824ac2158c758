from django.db import migrations, models

from ledger.models.papers import search_text_of


def fill_search_texts(apps, schema_editor):
    papers = apps.get_model("ledger", "Paper").objects
    for pk, *described in papers.values_list("pk", "key", "reference_json", "finding_json").iterator():
        papers.filter(pk=pk).update(search_text=search_text_of(*described))


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0003_audits_and_decisions"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="document",
            name="document_once_for_a_paper",
        ),
        migrations.AddField(
            model_name="document",
            name="rejected_by",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="document",
            name="removed_by",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="paper",
            name="removed_by",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="paper",
            name="search_text",
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name="document",
            name="kind",
            field=models.CharField(
                choices=[
                    ("abstract", "Abstract"),
                    ("arxiv", "Fetched from arXiv"),
                    ("open", "Fetched from an open archive"),
                    ("upload", "Uploaded"),
                ],
                max_length=8,
            ),
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(
                condition=models.Q(("removed_by", "")), fields=["project", "verdict", "id"], name="paper_by_verdict"
            ),
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(
                condition=models.Q(("removed_by", "")),
                fields=["project", "evidence_level", "id"],
                name="paper_by_evidence_level",
            ),
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(
                condition=models.Q(("removed_by", "")), fields=["project", "retracted", "id"], name="paper_by_retracted"
            ),
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(
                condition=models.Q(("removed_by", "")), fields=["project", "id", "search_text"], name="paper_search"
            ),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(
                fields=("paper", "sha256", "removed_by"), name="document_once_for_a_paper"
            ),
        ),
        migrations.RunPython(fill_search_texts, migrations.RunPython.noop),
    ]
