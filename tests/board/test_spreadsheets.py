import codecs
import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from helpdesk.reports.spreadsheets import csv_response


def cells(response, delimiter):
    assert response.content.startswith(codecs.BOM_UTF8)
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"), newline=""), delimiter=delimiter))


@given(
    st.lists(st.text("=+-@＝\t\r\n ,;\"'aé", max_size=8), min_size=2, max_size=3),
    st.sampled_from(["comma", "semicolon"]),
)
def test_no_cell_is_a_formula_whichever_separator_the_spreadsheet_expects(texts, separator):
    response = csv_response("x", [texts], separator)
    for delimiter in ",;":
        for row in cells(response, delimiter):
            assert not any(cell.lstrip().startswith(tuple("=+-@＝")) for cell in row)
    (row,) = cells(response, "," if separator == "comma" else ";")
    assert [cell.replace("'", "") for cell in row] == [text.replace("'", "") for text in texts]


def test_numbers_stay_numbers():
    row = [-3, 66.7, 100.0, 0.0, 0.000012, None, "ação, já"]
    assert cells(csv_response("x", [row], "comma"), ",") == [["-3", "66.7", "100", "0", "0.000012", "", "ação, já"]]
    assert cells(csv_response("x", [row], "semicolon"), ";") == [["-3", "66,7", "100", "0", "0,000012", "", "ação, já"]]


def test_a_report_follows_the_readers_language_unless_told(books):
    for rating in (5, 4, 1):
        books.ticket("03-10 09:00", closed_at=60, rating=rating, tags=["=1+1"])
    english = books.ask("tickets.csv", {"Accept": "text/csv"}, by="tag")
    heading, tagged, total = cells(english, ",")
    assert (heading[0], heading[9], tagged[0], tagged[9], total[:2]) == (
        "Tag",
        "CSAT (%)",
        "'=1+1",
        "66.7",
        ["Total", "3"],
    )
    assert english["Content-Disposition"] == 'attachment; filename="tickets-by-tag-2025-03-10-2025-03-12.csv"'
    portuguese = {"Accept-Language": "pt-BR"}
    assert cells(books.ask("tickets.csv", portuguese), ";")[1][9] == "66,7"
    assert cells(books.ask("tickets.csv", portuguese, separator="comma"), ",")[1][9] == "66.7"


def test_the_ticket_list_has_a_line_for_each_on_the_routers_clock(books):
    times = {"first_assigned_at": 30, "first_response_at": 50, "closed_at": 3630, "first_response_due_at": 60}
    done = books.ticket(
        "03-09 23:30", "@SUM(A1)", assignee=books.ana, tags=["a", "b"], rating=4, close_reason="closed", **times
    )
    waiting = books.ticket("03-12 23:00", "João", sla_breached_at=60)
    books.ticket("03-13 00:00")
    assert ["|".join(row) for row in cells(books.ask("ticket-list.csv"), ",")[1:]] == [
        f"{done.number}|'@SUM(A1)|Support|Ana|a, b|2025-03-09 23:30:00|2025-03-10 00:30:30|Closed by a person"
        "|30|50|3600|Yes|4",
        f"{waiting.number}|João|Support|||2025-03-12 23:00:00||||||No|",
    ]
