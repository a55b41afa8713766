from flowai.base.schedule import every
from flowai.operations.heartbeat import BEAT_SECONDS, beat
from flowai.operations.privacy.erasing import resume_overdue
from flowai.operations.privacy.retention import apply_retention
from sessions_app.console.alert_upkeep import announce_resolved, drop_old_events

every(BEAT_SECONDS, beat)
every(30, announce_resolved)
every(300, resume_overdue)
every(3600, drop_old_events)
every(3600, apply_retention)
