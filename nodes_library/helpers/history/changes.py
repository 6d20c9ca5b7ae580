"""`add_messages` keeps whatever an update leaves out, so a shorter list must be spelled out."""

from collections.abc import Sequence

from langchain_core.messages import BaseMessage, RemoveMessage


def changes(before: Sequence[BaseMessage], after: Sequence[BaseMessage]) -> list[BaseMessage]:
    """The update that turns `before` into `after`, and spares what other branches add."""
    old = {message.id: message for message in before}
    places = {key: place for place, key in enumerate(old)}
    ids, kept = list(old), {message.id for message in after}
    last_kept = max((place for key, place in places.items() if key in kept), default=-1)
    update, place = [], 0
    for message in after:
        key = message.id
        if places.get(key, -1) >= place:
            place = places[key] + 1
        elif place < last_kept and ids[place] not in kept:
            # To stand before older messages, as a summary does, it replaces one that is gone.
            key, place = ids[place], place + 1
        else:
            key, place = None if key in old else key, len(ids)
        update.append(message.model_copy(update={"id": key}))
    staying = {message.id for message in update}
    removed = [RemoveMessage(str(key)) for key in old if key not in staying]
    return [*removed, *(message for message in update if message != old.get(message.id))]
