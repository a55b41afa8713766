from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate


class FlowAIConfig(AppConfig):
    name = "flowai"

    def ready(self) -> None:
        import flowai.celery  # noqa: F401
        from flowai.base.roles import create_roles

        # An app's permissions are made when its own signal is sent, so the last app's finds them all.
        with_models = [app for app in apps.get_app_configs() if app.models_module]
        post_migrate.connect(create_roles, sender=with_models[-1])
