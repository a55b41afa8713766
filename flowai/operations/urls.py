from django.urls import path

from flowai.operations.metrics import metrics

urlpatterns = [path("metrics", metrics)]
