from django.urls import include, path

from helpdesk.pages import DeskPage

urlpatterns = [path("admin/desk/", DeskPage.as_view(), name="desk"), path("api/", include("helpdesk.api.urls"))]
