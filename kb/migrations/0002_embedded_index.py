from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

TABLES = {
    "sqlite": [
        "CREATE VIRTUAL TABLE kb_stack_index USING fts5(terms, tokenize=ascii, detail=none, columnsize=0)"
    ],
    "postgresql": [
        "CREATE TABLE kb_stack_index (rowid bigint PRIMARY KEY, terms text[] NOT NULL)",
        "CREATE INDEX stack_index_terms ON kb_stack_index USING gin (terms)",
    ],
}


def create_index(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in TABLES[editor.connection.vendor]:
        editor.execute(statement)


def drop_index(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    editor.execute("DROP TABLE kb_stack_index")


class Migration(migrations.Migration):
    dependencies = [("kb", "0001_initial")]

    operations = [migrations.RunPython(create_index, drop_index)]
