import json
import logging

from prometheus_client.parser import text_string_to_metric_families

from flowai.base import logs
from tests.support.bots import THROW, definition, question
from tests.support.inprocess import history_writer, lane_workers
from tests.support.meta import refusal
from tests.support.waiting import eventually


def scrape(site):
    text = site.api("GET", "/metrics", token="scraper").body
    samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    return {(sample.name, *sorted(sample.labels.values())): sample.value for sample in samples}


def test_metrics_need_their_token(idle_site, settings):
    assert idle_site.request("GET", "/metrics", headers={"Authorization": "Bearer "}).status == 403
    settings.FLOWAI_METRICS_TOKEN = "scraper"
    assert idle_site.api("GET", "/metrics").status == 403
    assert idle_site.api("GET", "/metrics", token="scraper").status == 200


def test_metrics_show_the_backlog_then_turns_failures_and_frozen_sessions(idle_site, settings):
    settings.FLOWAI_METRICS_TOKEN = "scraper"
    idle_site.load(definition(question("ask", "?", outputActions=[THROW])))
    bia, refused = idle_site.person(), idle_site.person()
    idle_site.meta.scripted[refused.phone].append(refusal(131009))
    for person in (bia, bia, refused):
        person.send("hi")
    waiting = scrape(idle_site)
    assert waiting["flowai_backlog", "flow", "inbox"] == 2
    assert waiting["flowai_oldest_event_age_seconds", "flow", "inbox"] > 0

    with lane_workers(), history_writer():
        idle_site.settle()
    done = eventually(lambda: (found := scrape(idle_site))["flowai_send_failures_total",] and found)
    assert done["flowai_backlog", "flow", "inbox"] == done["flowai_oldest_event_age_seconds", "flow", "inbox"] == 0
    assert done["flowai_turn_latency_seconds_count",] == 3
    assert done["flowai_send_failures_total",] == done["flowai_frozen_sessions",] == 1


def test_a_log_line_names_its_session_and_leaves_out_what_an_exception_quotes():
    typed = "my card is 4111"
    try:
        int(typed)
    except ValueError as error:
        record = logging.makeLogRecord({"msg": "A run crashed", "exc_info": (ValueError, error, error.__traceback__)})
    token = logs.current_session.set("wa-1-2")
    line, revealing = (logs.Formatter(as_json=True, shows_causes=shows).format(record) for shows in (False, True))
    logs.current_session.reset(token)
    assert json.loads(line)["sessionId"] == "wa-1-2" and json.loads(line)["error"].endswith("ValueError")
    assert typed not in line and typed in revealing
