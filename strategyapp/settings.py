"""docs/running.md describes the EYEBALL_* variables."""

import hashlib
import os
from datetime import timedelta
from pathlib import Path

from csp.constants import NONCE, NONE, SELF

from strategyapp import environment

PACKAGE = Path(__file__).resolve().parent
# A checkout keeps templates and static files at its top; the wheel has them inside this package.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

environment.refuse_unknown_variables()
DATA_DIR = environment.data_folder()
STORAGE_URL = os.environ.get("EYEBALL_STORAGE_URL", "")
_storage = environment.storage(STORAGE_URL, DATA_DIR)
SECRET_KEY = environment.secret_key(DATA_DIR, _storage)
DATABASES = {"default": environment.database(os.environ.get("EYEBALL_DATABASE_URL"), DATA_DIR)}
BROKER_URL = os.environ.get("EYEBALL_BROKER_URL", "")
DEBUG = False

_public = environment.public_url()
PUBLIC_URL = _public.geturl()
PUBLIC_ORIGIN = PUBLIC_URL.removesuffix(_public.path)
FORCE_SCRIPT_NAME = _public.path or None
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [_public.hostname])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_ORIGIN] if PUBLIC_URL else []
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = f"{_public.path}/"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _public.scheme == "https"
SECURE_SSL_HOST = _public.netloc or None
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if SECURE_SSL_REDIRECT else 0
# HSTS for subdomains and its preload list would bind sites that are not ours. An account is locked
# whatever the address that its wrong passwords came from.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021", "axes.W006"]
EMAIL_URL = os.environ.get("EYEBALL_EMAIL_URL", "")
globals().update(environment.mail(EMAIL_URL, _public))
# Cookies ignore ports, so each installation names its own.
_installation = hashlib.sha256(f"cookie {SECRET_KEY}".encode()).hexdigest()[:8]
SESSION_COOKIE_NAME = f"eyeball_session_{_installation}"
CSRF_COOKIE_NAME = f"eyeball_csrf_{_installation}"
SESSION_COOKIE_AGE = 30 * 24 * 3600
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

INSTALLED_APPS = [
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "axes",
    "knox",
    "annotations",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "annotations.pages.guards.GuardMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "annotations.pages.accounts.signing_in.SignInRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "annotations.pages.failures.FailureMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "strategyapp.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.static", "annotations.pages.template_filters"],
            "context_processors": [
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "django.template.context_processors.request",
                "annotations.pages.base.browser_settings",
            ],
        },
    }
]
USE_I18N = False
TIME_ZONE = "UTC"

AUTH_USER_MODEL = "annotations.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AXES_LOCKOUT_PARAMETERS = ["username"]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_ENABLE_ADMIN = AXES_VERBOSE = False
AXES_LOCKOUT_CALLABLE = "annotations.pages.guards.locked_out"
PASSWORD_RESET_TIMEOUT = 24 * 3600
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
CSRF_FAILURE_VIEW = "annotations.pages.failures.csrf_failure"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        # AG Grid writes its theme into a style element, and draws its icons from data: URLs.
        "style-src": [SELF, NONCE],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

STATICFILES_DIRS = [ASSETS / "static"]
# Serves ours and the admin's from where they lie, so there is nothing to collect.
WHITENOISE_USE_FINDERS = True
# The address changes with the content, so browsers may keep the files for good.
STATIC_URL = f"{_public.path}/static/{environment.content_version(STATICFILES_DIRS[0])}/"
WHITENOISE_MAX_AGE = 365 * 24 * 3600
STORAGES = {
    "default": _storage,
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
FILE_UPLOAD_TEMP_DIR = DATA_DIR / "tmp"
MAX_UPLOAD_BYTES = 10 * 2**30
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20

# Holds the throttles' counters. With the default of 300 entries, a busy server would lose some.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 30_000},
    }
}
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "knox.auth.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["annotations.throttles.AccountThrottle"],
    # Behind a proxy, the client's address is the last one in X-Forwarded-For.
    "NUM_PROXIES": 1 if PUBLIC_URL else 0,
    "DEFAULT_RENDERER_CLASSES": ["annotations.api.responses.Renderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "annotations.api.responses.Negotiation",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "annotations.api.responses.handle_api_error",
}
REST_KNOX = {"TOKEN_TTL": None}
SPECTACULAR_SETTINGS = {
    "TITLE": "Eyeball",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": ["annotations.api.responses.add_error_responses"],
    "SERVERS": [{"url": _public.path}] if _public.path else [],
}

_as_json = os.environ.get("EYEBALL_LOGS") == "json"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"ours": {"()": f"strategyapp.logs.{'Json' if _as_json else 'Text'}"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "ours"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
        # People type their password into the wrong field, and this would log it.
        "axes": {"level": "ERROR"},
        "eyeball.requests": {"level": "INFO" if _as_json else "WARNING"},
    },
}
