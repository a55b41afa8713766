"""Why a message was not sent, or a file not fetched, in words for the person who has to deal with it."""

from flowai.engine.wording import Phrase

_CAUSES = {
    "131047 10/2534022 10/2018278": Phrase("Too long has passed since the contact last wrote."),
    "131026": Phrase("This number cannot be reached on WhatsApp."),
    "551 200/1545041 10/2018108 100/2534014": Phrase("This person is unavailable or has blocked the account."),
    "131050 optedOut": Phrase("The contact has opted out of marketing messages."),
    "131049 130472": Phrase("Meta withheld this marketing message. Wait a day before sending another."),
    "130497": Phrase("This account may not send messages to that country."),
    "131030": Phrase("A test number can write only to the recipients on its list."),
    "131062": Phrase("This kind of message needs the contact's phone number."),
    "131021": Phrase("A number cannot write to itself."),
    "131053 100/2018008 100/2018047 100/2018109": Phrase(
        "Meta could not fetch the file, or refused its format or size."
    ),
    "131052 noFile": Phrase("The file is no longer available."),
    "tooLarge": Phrase("The file is larger than 100 MB."),
    "addressRefused": Phrase("The file's address is not a public one."),
    "noPublicUrl": Phrase("Instagram fetches files from this server, so FLOWAI_PUBLIC_URL must be set."),
    "132000 132005 132012 132018": Phrase("The parameters do not fit the template."),
    "132001 132007 132015 132016": Phrase("The template is not approved in this language, or Meta has paused it."),
    "4 17 32 613 80007 130429 131056 http429": Phrase("Too many messages were sent in a short time."),
    "0 190 http401": Phrase("The access token has expired or is not valid."),
    "3 10 200 131005": Phrase("The access token lacks a permission."),
    "368 131031 131048 100/2534029 10/1893063": Phrase("Meta has restricted this account."),
    "131042": Phrase("The account has a billing problem at Meta."),
    "131045 133010": Phrase("The number is not registered with the Cloud API."),
    "200/2534041": Phrase("Access to messages is switched off in the Instagram app."),
    "100/2534037": Phrase("Another app is in charge of this conversation."),
    "1 2 131000 131016 131057 133004": Phrase("Meta had a fault of its own."),
    "connection": Phrase("Meta could not be reached."),
    "noAnswer": Phrase("Meta did not answer, so the message may or may not have gone out."),
    "badSignature": Phrase("A webhook was refused: it was not signed with this channel's app secret."),
    "internal": Phrase("FlowAI failed while sending. The server's log has the cause."),
}
_BY_CODE = {code: cause for codes, cause in _CAUSES.items() for code in codes.split()}


def explain(code: str, detail: str = "") -> Phrase:
    if cause := _BY_CODE.get(code) or _BY_CODE.get(code.partition("/")[0]):
        return cause
    return Phrase("Meta refused the request: %(detail)s", detail=f"{detail} ({code})" if detail else code)
