"""How a message answers the `input` that a session is waiting at."""

from flowai.engine import stops
from flowai.engine.definition import Input, Rule, StandardBlock, Validation
from flowai.engine.messages import MEDIA_TYPES, Inbound, Option
from flowai.engine.place import Place
from flowai.engine.run import Run
from flowai.engine.session import Question
from flowai.engine.trace import Answered, Left
from flowai.engine.values.rules import canonical
from flowai.engine.values.text import fold
from flowai.engine.walk import say_content
from flowai.engine.wording import Phrase

_ASK_AGAIN: dict[Rule, Phrase] = {
    "text": Phrase("Please answer with a text message."),
    "number": Phrase("Please answer with a number."),
    "date": Phrase("Please answer with a valid date."),
    "email": Phrase("Please answer with a valid e-mail address."),
    "phone": Phrase("Please answer with a valid phone number, including the area code."),
    "cpf": Phrase("Please answer with a valid CPF."),
    "cnpj": Phrase("Please answer with a valid CNPJ."),
    "cep": Phrase("Please answer with a CEP of eight digits."),
    "regex": Phrase("Sorry, I did not understand. Please try again."),
    "choice": Phrase("Please pick one of the options."),
    "media": Phrase("Please send a file."),
    "location": Phrase("Please share a location."),
}


def input_of(message: Inbound) -> str:
    """`{{input}}` before any question has had its say."""
    if message.type == "location":
        return f"{message.details.get('latitude')},{message.details.get('longitude')}"
    return message.choice_id or message.text


def answer(run: Run, question: Question, message: Inbound) -> Place | None:
    """Where the answer leads, or None if the session stays at its question."""
    block, globals_ = run.block, run.flow.definition.global_conditions
    assert isinstance(block, StandardBlock) and block.input, "a question is only ever asked by such a block"
    run.phase = "navigation"
    if (index := run.first_branch(globals_)) is not None:
        run.steps.append(Left("global", globals_[index].block_id, index))
        return Place(run.flow, globals_[index].block_id)

    option = chosen_option(question.options, message)
    if message.is_tap and not option:
        _ask_again(run, block.input, question)
        return None
    value: str | None = option.id if option else input_of(message)
    if validation := block.input.validation:
        value = _validated(run, validation, message, option)
    run.steps.append(Answered(run.shown(input_of(message) if value is None else value), value is not None))
    if validation and value is None:
        return _refuse(run, block.input, validation, question)

    run.tokens.input = value
    run.set_variable(block.input.save_input_as, value)
    return Place(run.flow, block.id, "outputActions")


def chosen_option(options: list[Option], message: Inbound) -> Option | None:
    if not options:
        return None
    exact = message.choice_id or message.text.strip()
    option = next((option for option in options if option.id == exact), None)
    if option or message.is_tap:
        return option
    # A template's button has both a payload and a label.
    return _typed_choice(options, {fold(message.choice_id or ""), fold(message.text)} - {""})


def _typed_choice(options: list[Option], typed: set[str]) -> Option | None:
    for option in options:
        if fold(option.id) in typed:
            return option
    for option in options:
        if typed.intersection(map(fold, (option.title, *option.aliases))):
            return option
    return next((option for position, option in enumerate(options, 1) if str(position) in typed), None)


def _validated(run: Run, validation: Validation, message: Inbound, option: Option | None) -> str | None:
    match validation.rule:
        case "choice":
            return option.id if option else None
        case "media":
            # A file is stored under the id of the event that brought it.
            return run.event_id if message.type in MEDIA_TYPES else None
        case "location":
            return input_of(message) if message.type == "location" else None
    text = option.id if option else message.choice_id or ("" if message.type == "location" else message.text)
    return canonical(validation.rule, text, run.locale, validation.pattern)


def _ask_again(run: Run, input: Input, question: Question) -> None:
    """The tap came from an older message, and answers nothing."""
    run.tokens.input = question.input
    say_content(run)
    question.options = run.options
    stops.keep_waiting(run, input)


def _refuse(run: Run, input: Input, validation: Validation, question: Question) -> Place | None:
    question.failed_attempts += 1
    if question.failed_attempts >= validation.max_attempts:
        return run.to_exception_block()
    run.say(run.render(validation.error_message or _ASK_AGAIN[validation.rule].render(run.locale)))
    stops.keep_waiting(run, input)
    return None
