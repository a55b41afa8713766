from flowai.base.schedule import every
from sessions_app.channels.upkeep import renew_tokens, sync_all_templates
from sessions_app.commands import relay
from sessions_app.resending import resend_due
from sessions_app.store.bells import sweep
from sessions_app.store.sessions import prune_indexes

every(0.25, sweep)
every(2, relay)
every(2, resend_due)
every(60, prune_indexes)
every(15, sync_all_templates)
every(600, renew_tokens)
