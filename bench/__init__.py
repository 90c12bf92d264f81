"""Scripts that fit and measure crashkb. Each runs on a scratch database: `python -m bench.NAME --help`."""

import atexit
import os
import shutil
import tempfile

import django

#: A benchmark's own process never uses them.
SERVERS = {
    name: os.environ.pop(name, "") for name in ("DATABASE_URL", "ELASTICSEARCH_URL", "CELERY_BROKER_URL")
}
if "CRASHKB_BENCH" not in os.environ:
    os.environ["CRASHKB_BENCH"] = os.environ["CRASHKB_HOME"] = tempfile.mkdtemp(prefix="crashkb-bench-")
    atexit.register(shutil.rmtree, os.environ["CRASHKB_HOME"], ignore_errors=True)
os.environ["DJANGO_SETTINGS_MODULE"] = "kb.settings"
django.setup()
