"""The site's own settings, on a scratch home."""

import atexit
import os
import shutil
import tempfile

os.environ["CRASHKB_HOME"] = tempfile.mkdtemp(prefix="crashkb-tests-")
atexit.register(shutil.rmtree, os.environ["CRASHKB_HOME"], ignore_errors=True)

from kb.settings import *  # noqa: E402, F403
from kb.settings import DATABASE_URL, DATABASES, HOME  # noqa: E402

if not DATABASE_URL:
    # A file, as in production: threads that share a database in memory lock each other out.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
