import re
from pathlib import Path

from agents.specs import AgentSpec, ProviderSpec
from flowai.flows.botfile.reading import read
from flowai.flows.botfile.validation import validate

PAGE = (Path(__file__).parents[2] / "docs" / "agents.md").read_text()


def test_the_examples_are_valid():
    file, sentiment = (
        read(example.encode(), is_json=False) for example in re.findall(r"```yaml\n(.*?)```", PAGE, re.S)
    )
    file["agents"][0] |= sentiment
    assert validate(file, {"LLM_KEY": "key"}).sections["agents"][0].sentiment.mode == "perRound"


def test_every_field_is_documented():
    schemas = [spec.model_json_schema() for spec in (AgentSpec, ProviderSpec)]
    fields = {name for part in (*schemas, *schemas[0]["$defs"].values()) for name in part["properties"]}
    assert fields - set(re.findall(r"\w+", PAGE)) == set()
