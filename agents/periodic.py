from agents.supervision import close_lost_stays
from flowai.base.schedule import every

every(60, close_lost_stays)
