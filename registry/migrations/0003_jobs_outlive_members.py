import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("registry", "0002_webhook_secret_and_state")]

    operations = [
        migrations.RenameModel("Duty", "ScheduledTask"),
        migrations.RenameModel("Pulse", "Heartbeat"),
        migrations.AlterField(
            model_name="job",
            name="member",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="jobs", to="ledger.member"
            ),
        ),
        migrations.AddField(model_name="job", name="mcp_request", field=models.CharField(blank=True, max_length=64)),
    ]
