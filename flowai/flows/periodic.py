from flowai.base.schedule import every
from flowai.flows.mirror import reconcile

every(5, reconcile)
