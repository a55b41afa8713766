from django.urls import include, path

from helpdesk.api import actions, contacts, conversation, desk, starting, team, tickets

_of_one_ticket = [
    path("take", actions.TakeView.as_view()),
    path("read", actions.ReadView.as_view()),
    path("transfer", actions.TransferView.as_view()),
    path("snooze", actions.SnoozeView.as_view()),
    path("close", actions.CloseView.as_view()),
    path("events", tickets.EventsView.as_view()),
    path("destinations", team.DestinationsView.as_view()),
    path("conversation", conversation.ConversationView.as_view()),
    path("transcript", conversation.TranscriptView.as_view()),
    path("messages", conversation.ReplyView.as_view()),
    path("files", conversation.FilesView.as_view()),
    path("notes", conversation.NotesView.as_view()),
    path("canned-replies", conversation.CannedRepliesView.as_view()),
    path("suggestion", conversation.SuggestionView.as_view()),
]

urlpatterns = [
    path("desk", desk.DeskView.as_view()),
    path("desk/status", team.StatusView.as_view()),
    path("tickets", tickets.TicketsView.as_view()),
    path("tickets/start", starting.StartView.as_view()),
    path("tickets/bulk-close", actions.BulkCloseView.as_view()),
    path("tickets/bulk-transfer", actions.BulkTransferView.as_view()),
    path("tickets/<uuid:ticket_id>", tickets.TicketView.as_view()),
    path("tickets/<uuid:ticket_id>/", include(_of_one_ticket)),
    path("queues", team.QueuesView.as_view()),
    path("attendants", team.AttendantsView.as_view()),
    path("contacts", contacts.ContactsView.as_view()),
    path("contacts/<uuid:contact_id>", contacts.ContactView.as_view()),
    path("search", contacts.SearchView.as_view()),
]
