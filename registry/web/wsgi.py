import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "registry.settings")
application = get_wsgi_application()

from ledger import guards  # noqa: E402  (it needs the apps loaded)

guards.require()
