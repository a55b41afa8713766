from django.urls import include, path

urlpatterns = [
    path("admin/", include("flowai.flows.pages")),
    path("api/", include("flowai.flows.api.urls")),
]
