import itertools

from tests.engine.stage import Stage, plain

CALL = {"type": "httpCall", "url": "https://erp.example/?key={{secret.key}}", "saveResponseAs": "echo"}


def idempotency_keys():
    once_more = {"conditions": [{"source": "{{again}}", "comparison": "notExists"}], "blockId": "again"}
    flow = [
        {"id": "a", "inputActions": [CALL, CALL], "outputActions": [CALL], "outputConditions": [once_more]}
        | {"defaultOutput": "stop"},
        {"id": "again", "inputActions": [{"type": "setContextVariable", "variable": "again", "value": "yes"}]},
        {"id": "stop", "input": {}},
    ]
    stage = Stage({"main": flow})
    stage.services.responses = itertools.repeat({})
    stage.receive(text="one")
    stage.receive(text="two")
    return [request["headers"]["Idempotency-Key"] for request in stage.services.requests]


def test_each_call_has_its_own_idempotency_key_which_a_redone_run_repeats():
    assert len(set(idempotency_keys())) == 9
    assert idempotency_keys() == idempotency_keys()


def test_a_trace_keeps_no_secret_although_a_variable_keeps_the_echo():
    branch = {"conditions": [{"source": "{{echo}}", "comparison": "exists"}], "blockId": "b"}
    flow = [{"id": "a", "inputActions": [CALL], "outputConditions": [branch]}, {"id": "b", "input": {}}]
    stage = Stage({"main": flow}, secrets={"key": "s3cret +"})
    stage.services.responses = iter([{"body": "you sent s3cret +"}])
    (turn,) = stage.receive(text="hi")
    assert stage.session.variables == {"echo": "you sent s3cret +"}
    assert ["called", "GET", "https://erp.example/?key=•••", 200, "you sent •••"] in plain(turn.steps)
    assert "s3cret" not in str(turn.steps)
