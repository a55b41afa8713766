import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "flowai.settings")
# Django's checks import every page, which a worker has no other use for.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

app = Celery("flowai")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()
