from django.apps import AppConfig


class FlowAIConfig(AppConfig):
    name = "flowai"

    def ready(self) -> None:
        import flowai.celery  # noqa: F401
