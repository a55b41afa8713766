from django.urls import path

from flowai.operations.metrics import metrics
from flowai.operations.privacy import views

urlpatterns = [
    path("metrics", metrics),
    path("api/contacts/<uuid:contact_id>/export", views.ExportView.as_view(), name="export-contact"),
    path("api/contacts/<uuid:contact_id>/erase", views.EraseView.as_view()),
    path("api/privacy-requests/<uuid:pk>", views.PrivacyRequestView.as_view()),
    path("admin/sessions_app/contact/<uuid:contact_id>/erase/", views.ErasePage.as_view(), name="erase-contact"),
]
