from flowai.base.schedule import every
from helpdesk.attendants import refresh_staffing, sign_off_absent
from helpdesk.timers import sweep

every(2, sweep)
every(5, sign_off_absent)
every(30, refresh_staffing)
