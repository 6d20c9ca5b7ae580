from .state import State

REFUND = "refund"


def read(state: State):
    return {}


def refund(state: State):
    return {"answer": "refunded"}


def reply(state: State):
    return {"answer": "thanks"}


def sort(state: State):
    if "money" in state["text"]:
        return REFUND
    return "reply"
