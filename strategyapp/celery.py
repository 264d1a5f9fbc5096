from celery import Celery
from django.conf import settings

app = Celery("eyeball", fixups=[], include=["annotations.tasks.jobs"])
app.conf.update(
    # Never left to Celery's default, which is a broker on this machine that may be someone else's.
    broker_url=settings.BROKER_URL or "memory://",
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={
        # A tag must not wait for a broker that is down.
        "socket_connect_timeout": 0.5,
        "socket_timeout": 2,
        "max_retries": 0,
        # The job table makes acknowledgements needless. One that fails while Redis is down uses up
        # the worker's only prefetch slot for good, and it never asks for another message.
        "ack_emulation": False,
    },
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    worker_enable_remote_control=False,
)
