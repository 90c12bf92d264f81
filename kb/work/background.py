"""The site's own threads. They do the work, or with a broker, tell the workers that there is some."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial

from django.conf import settings
from django.db import close_old_connections

from kb.work.periodic import PERIOD_SECONDS, enqueue_periodic_work
from kb.work.queue import wake
from kb.work.runner import LANES, run_due

logger = logging.getLogger(__name__)


def start() -> None:
    if settings.CELERY_BROKER_URL:
        _repeat(_tell_workers, wake.wait)
        return
    _repeat(enqueue_periodic_work, partial(time.sleep, PERIOD_SECONDS))
    _repeat(partial(run_due, "index"), partial(wake.wait, 2), clears=True)
    _repeat(partial(run_due, "long"), partial(time.sleep, 2))


def _tell_workers() -> None:
    from kb.work.tasks import work

    wake.clear()
    for lane in LANES:
        work.apply_async((lane,), retry=False, expires=30)
    # One message serves all the work of the next moment too.
    time.sleep(0.2)


def _repeat(step: Callable[[], None], pause: Callable[[], object], *, clears: bool = False) -> None:
    def loop() -> None:
        while True:
            if clears:
                wake.clear()
            try:
                step()
            except Exception as error:
                logger.warning("background work is held up: %s", type(error).__name__)
            close_old_connections()
            pause()

    threading.Thread(target=loop, daemon=True).start()
