from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from flowai.base import navigation
from flowai.base.admin import ReadOnlyAdmin, as_code
from flowai.gateways.models import Channel


@admin.register(Channel)
class ChannelAdmin(ReadOnlyAdmin):
    list_display = ["account", "type", "router", "is_active"]
    list_filter = ["type", "router", "is_active"]
    fields = ["account", "type", "router", "is_active", "settings"]
    search_fields = ["account"]

    @admin.display(description=_("options"))
    def settings(self, channel: Channel) -> str:
        return as_code(channel.options)


navigation.add_list("bots", 30, Channel, "cell_tower")
