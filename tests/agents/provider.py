"""A scripted Responses API that refuses what the real one would."""

import json
from collections import defaultdict
from itertools import count

from tests.support import bots
from tests.support.servers import FakeServer

_ids = count(1)


def says(text, phase="final_answer"):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    return [{"type": "message", "id": f"msg_{next(_ids)}", "role": "assistant", "phase": phase, "content": content}]


def calls(tool, raw=None, /, **arguments):
    id = next(_ids)
    item = {"type": "function_call", "id": f"fc_{id}", "call_id": f"call_{id}", "name": tool}
    return [item | {"arguments": raw or json.dumps(arguments)}]


def decides(**fields):
    return says(json.dumps(fields))


def refusal(status, code=None, type="error", message="refused", **headers):
    return status, {"error": {"type": type, "code": code, "message": message}}, headers


def outputs_in(body):
    return [item["output"] for item in body["input"] if item.get("type") == "function_call_output"]


class FakeProvider(FakeServer):
    def __init__(self):
        super().__init__()
        self.scripts, self.seen, self.violations = {}, defaultdict(list), []
        self.flagged_word = "flagme"

    def script(self, model, *answers):
        """Each answer is output items, a whole response's fields, an HTTP answer, or a function that gives one.

        The last one repeats. Returns the list of the requests that the model gets.
        """
        self.scripts[model], self.seen[model] = answers, []
        return self.seen[model]

    def agent(self, id, *answers, **fields):
        self.script(id, *answers)
        return {"id": id, "model": id, "systemPrompt": f"You are {id}."} | fields

    @property
    def everything(self):
        return "\n".join(request.body.decode(errors="replace") for request in self.requests)

    def answer(self, request):
        if request.path == "/v1/moderations":
            return 200, {"results": [{"flagged": self.flagged_word in request.json["input"]}]}
        if request.path == "/v1/audio/transcriptions":
            return 200, {"text": "what was said"}
        body = request.json
        if problem := _problem_in(body):
            self.violations.append(problem)
            return refusal(400, message=problem)
        seen, answers = self.seen[body["model"]], self.scripts[body["model"]]
        seen.append(body)
        answer = answers[min(len(seen), len(answers)) - 1]
        answer = answer(body) if callable(answer) else answer
        if not isinstance(answer, list | dict):
            return answer
        whole = {"id": f"resp_{next(_ids)}", "status": "completed", "usage": {"input_tokens": 90, "output_tokens": 30}}
        return 200, whole | (answer if isinstance(answer, dict) else {"output": answer})


def _problem_in(body):
    asked, answered = (
        [item["call_id"] for item in body["input"] if item.get("type") == kind]
        for kind in ("function_call", "function_call_output")
    )
    if asked != answered and not body.get("previous_response_id"):
        return f"calls and outputs do not pair up: {asked} {answered}"
    if any("id" in item and "encrypted_content" not in item for item in body["input"]):
        return "an item that was not stored is named by its id"
    if any(item.get("role") == "assistant" and "type" not in item for item in body["input"]):
        return "llama.cpp cannot determine the type of an item"
    if any(tool.get("strict") is None for tool in body.get("tools", ())):
        return "a tool leaves strict to the server"
    return None


def with_agents(site, *agents, block=None, router=None, **sections):
    """Loads a flow that starts at the first agent and then says how its stay ended. Returns someone to talk to it."""
    stay = bots.step("ai", then="after", type="agent", agentId=agents[0]["id"], **block or {})
    after = bots.question("after", "{{agent.endReason}}:{{agent.summary}}")
    site.load(bots.definition(stay, after), router=router, agents=list(agents), **sections)
    return site.person()


def ask(person, text, replies=1):
    person.send(text)
    return person.news(at_least=replies)
