from django.db import migrations


def create_index(apps, schema_editor):  # type: ignore[no-untyped-def]
    if schema_editor.connection.vendor == "sqlite":
        schema_editor.execute(
            "CREATE VIRTUAL TABLE kb_stack_index USING fts5(terms, tokenize=ascii, detail=none, columnsize=0)"
        )


def drop_index(apps, schema_editor):  # type: ignore[no-untyped-def]
    if schema_editor.connection.vendor == "sqlite":
        schema_editor.execute("DROP TABLE kb_stack_index")


class Migration(migrations.Migration):
    dependencies = [("kb", "0002_search")]

    operations = [migrations.RunPython(create_index, drop_index)]
