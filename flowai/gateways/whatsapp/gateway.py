from collections.abc import Iterator
from typing import Any, Literal

from flowai.engine.messages import Sender, Typing
from flowai.gateways.gateway import Gateway, Incoming, IncomingReceipt, Line, Outgoing
from flowai.gateways.graph import AccountId, GraphClient, MetaSpec, object_at, objects_at, text_at
from flowai.gateways.whatsapp import errors, parsing, rendering

HOST = "https://graph.facebook.com"


class WhatsAppSpec(MetaSpec):
    account_field = "phoneNumberId"

    type: Literal["whatsapp"]
    phone_number_id: AccountId


class WhatsApp(Gateway):
    type, prefix, spec = "whatsapp", "wa", WhatsAppSpec

    def read(self, payload: Any) -> Iterator[Incoming | IncomingReceipt]:
        return parsing.read(payload)

    def aliases(self, line: Line, sender: Sender) -> list[str]:
        # Not tied to the line: one person is one contact on all of a router's numbers.
        return [f"{kind}:{value}" for kind, value in (("whatsapp", sender.user_id), ("phone", sender.phone)) if value]

    def parts(self, outgoing: Outgoing) -> list[Any]:
        if isinstance(outgoing.content, Typing):
            # The indicator hangs on a message of the contact's.
            shown = {"status": "read", "message_id": outgoing.last_incoming_id, "typing_indicator": {"type": "text"}}
            return [shown] if outgoing.last_incoming_id else []
        to = {"to": f"+{outgoing.to.phone}"} if outgoing.to.phone else {"recipient": outgoing.to.user_id}
        head = {"recipient_type": "individual", "biz_opaque_callback_data": outgoing.id, **to}
        return [head | body for body in rendering.render(outgoing.content, outgoing.locale)]

    async def send(self, graph: GraphClient, line: Line, outgoing: Outgoing, part: Any) -> str:
        body = {"messaging_product": "whatsapp", **part}
        status, answer = await graph.post(HOST, f"{line.account}/messages", line.spec.access_token, body)
        if status != 200 or "error" in answer:
            raise errors.classify(status, object_at(answer, "error"))
        return next((text_at(message, "id") for message in objects_at(answer, "messages")), "")
