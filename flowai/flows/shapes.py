from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel


class Shape(BaseModel):
    """What the builder reports. One definition gives the value, its JSON and its OpenAPI schema."""

    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True)
