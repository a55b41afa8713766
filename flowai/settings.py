"""Everything that an operator may set is an environment variable, listed in docs/settings.md."""

from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from django.utils.translation import gettext_lazy as _

from flowai import QUEUES, datafolder
from flowai.theme import UNFOLD as UNFOLD

django_stubs_ext.monkeypatch()
env = environ.Env()

DEBUG = env.bool("FLOWAI_DEBUG", default=False)
SECRET_KEY = datafolder.secret_key()
SECRET_KEY_FALLBACKS = env.list("FLOWAI_OLD_SECRET_KEYS", default=[])
ALLOWED_HOSTS = env.list("FLOWAI_ALLOWED_HOSTS", default=["localhost", "127.0.0.1", "[::1]"])

FLOWAI_HTTP_ALLOW = [host.strip() for host in env.list("FLOWAI_HTTP_ALLOW", default=[]) if host.strip()]
FLOWAI_META_GRAPH_URL = env.str("FLOWAI_META_GRAPH_URL", default="").rstrip("/")
FLOWAI_META_GRAPH_VERSION = env.str("FLOWAI_META_GRAPH_VERSION", default="v26.0")
FLOWAI_PUBLIC_URL = env.str("FLOWAI_PUBLIC_URL", default="").rstrip("/")
if FLOWAI_PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(FLOWAI_PUBLIC_URL).hostname)
    CSRF_TRUSTED_ORIGINS = [FLOWAI_PUBLIC_URL]
if FLOWAI_PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = urlsplit(FLOWAI_PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS for subdomains, and preloading, would bind hosts that are not FlowAI's.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
FLOWAI_METRICS_TOKEN = env.str("FLOWAI_METRICS_TOKEN", default="")
FLOWAI_AGENT_PAUSE_MS = env.int("FLOWAI_AGENT_PAUSE_MS", default=1000)
FLOWAI_AGENT_MODEL = env.str("FLOWAI_AGENT_MODEL", default="")
OPENAI_API_KEY = env.str("OPENAI_API_KEY", default="")
OPENAI_BASE_URL = env.str("OPENAI_BASE_URL", default="")
FLOWAI_QUEUES = QUEUES

INSTALLED_APPS = [
    "flowai",
    "unfold",
    # Finding the admin's pages is left to the URLs, so that workers do not import them.
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.staticfiles",
    "rest_framework",
    "knox",
    "axes",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "flowai.flows",
    "flowai.gateways",
    "sessions_app",
    "sessions_app.console",
    "sessions_app.replay",
    "helpdesk",
    "helpdesk.reports",
    "agents",
    "flowai.operations",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "flowai.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
# Served from the installed packages, so there is nothing to collect.
SERVESTATIC_USE_FINDERS = True
MEDIA_ROOT = datafolder.data_folder() / "files"
FILE_UPLOAD_PERMISSIONS = 0o600
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if _bucket := env.str("FLOWAI_S3_BUCKET", default=""):
    # The endpoint, the region and the keys are boto3's own AWS_* variables.
    STORAGES["default"] = {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": {"bucket_name": _bucket}}
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 2**20

LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
# By both, so that a stranger cannot lock a user out, nor one user's slips a whole office.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
AXES_LOCKOUT_TEMPLATE = "operations/locked.html"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

FLOWAI_EMAIL_URL = env.str("FLOWAI_EMAIL_URL", default="")
if FLOWAI_EMAIL_URL:
    vars().update(env.email_url_config(FLOWAI_EMAIL_URL))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.str("FLOWAI_EMAIL_FROM", default="flowai@localhost")

LANGUAGE_CODE = "en"
LANGUAGES = [("en", _("English")), ("pt-br", _("Brazilian Portuguese"))]
LOCALE_PATHS = [Path(__file__).parent / "locale"]
TIME_ZONE = env.str("FLOWAI_TIME_ZONE", default="UTC")

DATABASES = {"default": env.db_url_config(datafolder.database_url()) | {"CONN_HEALTH_CHECKS": True}}
DATABASES["default"]["OPTIONS"] = {
    "connect_timeout": 5,
    # The pool backs off for as long as it may reconnect, so a short limit is what makes it recover quickly.
    "pool": {"min_size": 0, "max_size": 12, "timeout": 5, "reconnect_timeout": 2, "max_idle": 120},
    **DATABASES["default"].get("OPTIONS", {}),
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = datafolder.redis_url()
CHANNEL_LAYERS = {
    # The default layer drops idle sockets under redis-py 8, and takes four round trips for each send.
    "default": {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [REDIS_URL]}}
}

CELERY_BROKER_URL = REDIS_URL.replace("unix://", "redis+socket://", 1)
CELERY_TASK_ROUTES = {f"{queue}.*": {"queue": queue} for queue in FLOWAI_QUEUES}
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False  # the sweeper rings again
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "socket_timeout": 2,
    "socket_connect_timeout": 2,
    "health_check_interval": 5,
    "max_retries": 0,  # a publisher fails fast; workers still reconnect
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "flowai.operations.tokens.RoleTokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["flowai.base.api.HasDeclaredPermission"],
    "DEFAULT_PARSER_CLASSES": ["flowai.base.api.WellFormedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "flowai.base.api.Pages",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "flowai.base.api_errors.handle_exception",
}
KNOX_TOKEN_MODEL = "knox.AuthToken"
REST_KNOX = {"AUTH_HEADER_PREFIX": "Bearer", "TOKEN_TTL": None}
SPECTACULAR_SETTINGS = {
    "TITLE": "FlowAI",
    "VERSION": "1",
    "POSTPROCESSING_HOOKS": [],  # enums stay inline, where two fields named `status` cannot clash
    "OAS_VERSION": "3.1.0",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

_LOG_LEVEL = env.str("FLOWAI_LOG_LEVEL", default="WARNING").upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {
            "()": "flowai.base.logs.Formatter",
            "as_json": env.str("FLOWAI_LOG_FORMAT", default="text").lower() == "json",
            "shows_causes": _LOG_LEVEL == "DEBUG",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": _LOG_LEVEL},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        # An outage is reported once by whatever it holds up.
        "psycopg.pool": {"level": "ERROR"},
    },
}
