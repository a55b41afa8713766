"""What a block can do. To add an action, write its class and list it here."""

from typing import TYPE_CHECKING

from flowai.engine.actions.base import BaseAction
from flowai.engine.actions.http import CallEndpoint, HttpCall
from flowai.engine.actions.memory import SetContact, SetContactContext, SetContextVariable, TrackEventAction
from flowai.engine.actions.redirects import RedirectToBot, ReturnToFlow
from flowai.engine.actions.script import ExecuteScript
from flowai.engine.actions.tool import ExecuteTool
from flowai.engine.spec import one_of

ACTIONS = (
    SetContextVariable,
    SetContactContext,
    SetContact,
    TrackEventAction,
    ExecuteScript,
    HttpCall,
    CallEndpoint,
    ExecuteTool,
    RedirectToBot,
    ReturnToFlow,
)

if TYPE_CHECKING:
    Action = BaseAction
else:
    Action = one_of(*ACTIONS)
