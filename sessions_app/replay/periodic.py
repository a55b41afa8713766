from flowai.base.schedule import every
from sessions_app.replay.tallying import catch_up

every(60, catch_up)
