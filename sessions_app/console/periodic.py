from flowai.base.schedule import every
from sessions_app.console.alerting import send_due_alerts

every(2, send_due_alerts)
