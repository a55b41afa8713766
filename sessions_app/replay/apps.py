from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ReplayConfig(AppConfig):
    name = "sessions_app.replay"
    verbose_name = _("Replay")
