from flowai.base.schedule import every
from sessions_app.console.alerting import send_due_alerts
from sessions_app.console.incidents import notice_expired
from sessions_app.console.repairs import run_repairs, settle_lost

every(1, run_repairs)
every(2, send_due_alerts)
every(15, notice_expired)
every(15, settle_lost)
