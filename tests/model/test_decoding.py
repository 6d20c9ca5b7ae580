"""The editor and generated code read a file as Windows saves it in many countries."""

import pytest

from nodes_library.helpers import decoding as generated
from studio.model import decoding

ENGLISH = "Where is my order, and when will the parcel reach the shop?\r\n"
TEXTS = [
    ("gb18030", "我的订单在哪里？退款需要几天？"),
    ("cp950", "我的訂單在哪裡？退款需要幾天？"),
    ("cp932", "注文した商品はいつ届きますか。"),
    ("cp949", "주문한 상품은 언제 도착하나요?"),
    ("cp1250", "Gdzie jest moje zamówienie? Proszę o zwrot pieniędzy."),
    ("cp1251", "Где мой заказ? Верните деньги, пожалуйста."),
    ("cp1252", "Die Rückgabe kostet 5 €, schöne Grüße."),
    ("cp1252", "Où est ma commande ? Elle est déjà payée."),
    ("cp1252", "¿Dónde está mi pedido? Llegará mañana."),
    ("cp1253", "Πού είναι η παραγγελία μου;"),
    ("utf-16", "订单 café"),
    ("utf-16-le", "订单 café"),
    ("utf-8", "订单 café"),
    ("utf-8-sig", "plain"),
    ("utf-8", "plain"),
]


@pytest.mark.parametrize("module", [decoding, generated])
@pytest.mark.parametrize("english", [0, 5000])
def test_a_text_is_read_alone_and_among_english_lines(module, english):
    for encoding, line in TEXTS:
        text = f"input\r\n{ENGLISH * english}{line}\r\n{ENGLISH * english}"
        data = text.encode(encoding)
        assert data.decode(module.encoding_of(data)) == text, encoding
