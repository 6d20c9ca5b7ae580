from typing_extensions import TypedDict


class Ticket(TypedDict, total=False):
    text: str


class State(Ticket, total=False):
    answer: str
