from agent import agent


def ask(question):
    return agent.invoke({"messages": question})["messages"][-1].text


def test_a_late_order_is_refunded():
    assert "Refunded" in ask("Where is my order A123?")


def test_an_order_number_may_be_in_lower_case():
    assert "Refunded" in ask("where is a123")
