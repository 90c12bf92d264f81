import django.contrib.auth.models
import django.contrib.auth.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import kb.models.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Signature",
            fields=[
                ("fingerprint", kb.models.fields.SafeTextField(primary_key=True, serialize=False)),
                ("text", kb.models.fields.SafeTextField()),
                ("algorithm", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Term",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("count", models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("first_name", models.CharField(blank=True, max_length=150, verbose_name="first name")),
                ("last_name", models.CharField(blank=True, max_length=150, verbose_name="last name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                (
                    "date_joined",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined"),
                ),
                ("triages_all", models.BooleanField(default=False, verbose_name="triages every project")),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="Bug",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", kb.models.fields.SafeTextField()),
                (
                    "status",
                    models.CharField(
                        choices=[("open", "Open"), ("fixed", "Fixed"), ("closed", "Closed")],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("title_is_edited", models.BooleanField(default=False)),
                ("status_is_edited", models.BooleanField(default=False)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("git_claims", kb.models.fields.PackedField(default=list)),
                ("report_count", models.PositiveIntegerField(default=0)),
                ("first_seen", models.DateTimeField(default=django.utils.timezone.now)),
                ("last_seen", models.DateTimeField(default=django.utils.timezone.now)),
                ("last_report", models.BigIntegerField(default=0)),
                ("kind", models.CharField(blank=True, max_length=20)),
                ("has_workaround", models.BooleanField(default=False)),
                ("is_tracked", models.BooleanField(default=False)),
                ("awaits_suggestions", models.BooleanField(default=True)),
                (
                    "merged_into",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="kb.bug",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("action", models.CharField(max_length=20)),
                ("summary", kb.models.fields.SafeTextField()),
                ("before", kb.models.fields.PackedField(default=dict)),
                ("is_undone", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "bug",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="changes", to="kb.bug"
                    ),
                ),
                (
                    "other",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="kb.bug"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Distinction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "bug",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="kb.bug"
                    ),
                ),
                (
                    "other",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="kb.bug"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FrameRule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("skip", "Skip this frame"),
                            ("generic", "This function is a generic helper"),
                        ],
                        max_length=10,
                    ),
                ),
                ("function", kb.models.fields.SafeTextField()),
                ("module", kb.models.fields.SafeTextField(blank=True)),
                ("path", kb.models.fields.SafeTextField(blank=True)),
                ("reason", kb.models.fields.SafeTextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Project",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", kb.models.fields.SafeTextField(unique=True)),
                ("aliases", kb.models.fields.PackedField(default=list)),
                (
                    "triagers",
                    models.ManyToManyField(
                        blank=True, related_name="triaged_projects", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="bug",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="bugs",
                to="kb.project",
            ),
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("placed_by_person", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("source", kb.models.fields.SafeTextField(blank=True)),
                ("group", kb.models.fields.SafeTextField(blank=True)),
                ("digest", models.CharField(max_length=32)),
                ("title", kb.models.fields.SafeTextField()),
                ("command", kb.models.fields.SafeTextField(blank=True)),
                ("is_thread", models.BooleanField(default=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("reopened", "Reopened"),
                            ("fixed", "Fixed"),
                            ("closed", "Closed"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("issue", kb.models.fields.SafeTextField(blank=True)),
                ("duplicate_of", kb.models.fields.SafeTextField(blank=True)),
                ("claims", kb.models.fields.PackedField(default=list)),
                ("packed_crashes", kb.models.fields.PackedField(default=list)),
                ("given", kb.models.fields.PackedField(default=dict)),
                ("text", kb.models.fields.SafeTextField()),
                (
                    "bug",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reports",
                        to="kb.bug",
                    ),
                ),
                (
                    "filed_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reports",
                        to="kb.project",
                    ),
                ),
                (
                    "former_signatures",
                    models.ManyToManyField(related_name="former_reports", to="kb.signature"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="IdempotencyKey",
            fields=[
                ("digest", models.CharField(max_length=32, primary_key=True, serialize=False)),
                (
                    "report",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="kb.report"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Repository",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("location", kb.models.fields.SafeTextField()),
                ("releases", kb.models.fields.PackedField(default=list)),
                ("refreshed_at", models.DateTimeField(null=True)),
                ("error", kb.models.fields.SafeTextField(blank=True)),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="repository",
                        to="kb.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Repro",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", kb.models.fields.SafeTextField()),
                ("size", models.PositiveIntegerField(default=0)),
                ("digest", kb.models.fields.SafeTextField(blank=True)),
                ("link", kb.models.fields.SafeTextField(blank=True)),
                ("is_attached", models.BooleanField(default=False)),
                (
                    "bug",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="repros", to="kb.bug"
                    ),
                ),
                (
                    "report",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="repros", to="kb.report"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Stack",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=32)),
                ("is_prose", models.BooleanField(default=False)),
                ("is_leading", models.BooleanField(default=False)),
                ("profile", kb.models.fields.PackedField(default=list)),
                ("packed_crash", kb.models.fields.PackedField(default=dict)),
                (
                    "bug",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stacks",
                        to="kb.bug",
                    ),
                ),
                (
                    "signature",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="stacks",
                        to="kb.signature",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("duplicate", "Duplicate"), ("regression", "Regression")], max_length=20
                    ),
                ),
                ("score", models.FloatField()),
                ("summary", kb.models.fields.SafeTextField()),
                ("is_dismissed", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "bug",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="suggestions",
                        to="kb.bug",
                    ),
                ),
                (
                    "other",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="kb.bug"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", kb.models.fields.SafeTextField()),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("read_only", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tracker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", kb.models.fields.SafeTextField()),
                ("api_url", kb.models.fields.SafeTextField()),
                ("labels", kb.models.fields.PackedField(default=list)),
                ("keeps_all", models.BooleanField(default=False)),
                ("read_until", models.DateTimeField(null=True)),
                ("etag", kb.models.fields.SafeTextField(blank=True)),
                ("synced_at", models.DateTimeField(null=True)),
                ("progress", kb.models.fields.SafeTextField(blank=True)),
                ("error", kb.models.fields.SafeTextField(blank=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="trackers", to="kb.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Work",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                ("key", models.BigIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_running", models.BooleanField(default=False)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("error", kb.models.fields.SafeTextField(blank=True)),
            ],
            options={
                "indexes": [models.Index(fields=["kind", "due_at"], name="work_by_time")],
            },
        ),
        migrations.CreateModel(
            name="Fact",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=32)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("root_cause", "Root cause"),
                            ("fixes", "Fix"),
                            ("culprits", "Culprit"),
                            ("affected", "Affected"),
                            ("unaffected", "Unaffected"),
                            ("fixed_in", "Fixed in"),
                            ("workarounds", "Workaround"),
                            ("related", "Related"),
                            ("ruled_out", "Tried and failed"),
                        ],
                        max_length=20,
                    ),
                ),
                ("value", kb.models.fields.SafeTextField()),
                ("component", kb.models.fields.SafeTextField(blank=True)),
                ("url", kb.models.fields.SafeTextField(blank=True)),
                ("weight", models.FloatField(default=0.5)),
                ("evidence", kb.models.fields.PackedField(default=list)),
                ("detail", kb.models.fields.PackedField(default=dict)),
                ("is_attested", models.BooleanField(default=False)),
                (
                    "decision",
                    models.CharField(
                        blank=True,
                        choices=[("confirmed", "Confirmed"), ("rejected", "Rejected")],
                        max_length=10,
                    ),
                ),
                ("added_by_person", models.BooleanField(default=False)),
                (
                    "bug",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="facts",
                        to="kb.bug",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["kind", "bug"], name="fact_by_kind")],
                "constraints": [models.UniqueConstraint(fields=("bug", "key"), name="fact_listed_once")],
            },
        ),
        migrations.CreateModel(
            name="Group",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", kb.models.fields.SafeTextField()),
                (
                    "bug",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="groups", to="kb.bug"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="kb.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "name"), name="one_bug_for_a_group")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="bug",
            index=models.Index(fields=["-last_seen", "-id"], name="bug_by_recency"),
        ),
        migrations.AddIndex(
            model_name="bug",
            index=models.Index(fields=["-report_count", "-id"], name="bug_by_count"),
        ),
        migrations.AddIndex(
            model_name="bug",
            index=models.Index(fields=["project", "-last_seen"], name="bug_by_project"),
        ),
        migrations.AddIndex(
            model_name="bug",
            index=models.Index(
                condition=models.Q(("merged_into__isnull", False)), fields=["merged_into"], name="bug_merged"
            ),
        ),
        migrations.AddIndex(
            model_name="bug",
            index=models.Index(
                condition=models.Q(("awaits_suggestions", True)), fields=["id"], name="bug_awaiting"
            ),
        ),
        migrations.AddIndex(
            model_name="repro",
            index=models.Index(fields=["digest"], name="repro_by_digest"),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(fields=["source"], name="report_by_source"),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(fields=["digest"], name="report_by_digest"),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(fields=["bug", "is_thread"], name="report_by_bug_and_origin"),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(fields=["bug", "created_at"], name="report_by_bug_and_time"),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(fields=["project", "created_at", "bug"], name="report_by_project_and_time"),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(fields=["issue"], name="report_by_issue"),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(fields=["duplicate_of"], name="report_by_original"),
        ),
        migrations.AddIndex(
            model_name="stack",
            index=models.Index(fields=["signature", "bug"], name="stack_by_signature"),
        ),
        migrations.AddIndex(
            model_name="stack",
            index=models.Index(fields=["bug", "id"], name="stack_by_bug"),
        ),
        migrations.AddIndex(
            model_name="stack",
            index=models.Index(fields=["bug", "is_leading", "is_prose"], name="stack_leading"),
        ),
        migrations.AddConstraint(
            model_name="stack",
            constraint=models.UniqueConstraint(fields=("digest", "bug"), name="stack_kept_once"),
        ),
        migrations.AddIndex(
            model_name="suggestion",
            index=models.Index(fields=["kind", "-score"], name="suggestion_by_score"),
        ),
        migrations.AddConstraint(
            model_name="suggestion",
            constraint=models.UniqueConstraint(fields=("bug", "other"), name="suggested_once"),
        ),
        migrations.AddConstraint(
            model_name="tracker",
            constraint=models.UniqueConstraint(fields=("name", "api_url"), name="tracker_tied_once"),
        ),
    ]
