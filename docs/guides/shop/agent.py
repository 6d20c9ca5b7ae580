"""A shop's refund agent. It has three faults on purpose, which the guides find and mend."""

from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware
from langchain.tools import tool
from stand_in import StandInModel

PROMPT = "You work at a shop. Look the order up, and refund it if it is late."
ORDERS = {
    "A123": {"item": "teapot", "cents": 3400, "days_late": 5},
    "B456": {"item": "two cups", "cents": 1800, "days_late": 0},
}


@tool
def find_order(order_id: str) -> dict:
    """What was ordered, its price in dollars, and how late it is."""
    order = ORDERS[order_id]
    dollars = order["cents"] / 10
    return {"item": order["item"], "dollars": dollars, "days_late": order["days_late"]}


@tool
def refund(order_id: str, dollars: float) -> str:
    """Pay the customer back."""
    return f"Refunded ${dollars:.2f} for order {order_id}."


agent = create_agent(
    StandInModel(),
    tools=[find_order, refund],
    system_prompt=PROMPT,
    middleware=[ModelCallLimitMiddleware(run_limit=8)],
)
