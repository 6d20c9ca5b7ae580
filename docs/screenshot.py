"""Makes window.png from the real window: the order desk, paused after a fork.

python docs/screenshot.py [light] [FILE]
"""

import asyncio
import os
import sys
import tempfile
from pathlib import Path


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)


async def take(folder, mode, file):
    from studio.documents import copy_example, examples
    from studio.protocol.requests import StateEdit
    from studio.ui.app.debugger import Debugger
    from studio.ui.app.window import Window
    from studio.ui.kit.preferences import remember
    from studio.ui.run.consent import trust

    target = copy_example(next(one for one in examples() if one.title == "Order desk"), folder)
    trust(target)
    remember("theme", mode)
    window = Window()
    window.resize(1520, 900)
    await window.start(target)
    parts = window.editor.findChild(Debugger)
    runs, view = parts.runs, parts.view
    try:
        await runs.run({"messages": [{"role": "user", "content": "Where is my order A123?"}]})
        await until(lambda: not view.busy)
        checked = view.step
        await runs.answer(view.moment.questions[0].id, True)
        await until(lambda: not view.busy)
        parts.breakpoints.toggle([("approve refund",)])
        await runs.fork(checked, [StateEdit(("stalled_days",), 9)])
        await until(lambda: view.session.paused)
        view.come_forward()
        await asyncio.sleep(1)
        window.grab().save(str(file))
    finally:
        await window.page.shut_down()


def main():
    mode = "light" if "light" in sys.argv else "dark"
    named = [Path(text) for text in sys.argv[1:] if text.endswith(".png")]
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_CONFIG_HOME=folder, XDG_STATE_HOME=folder, LANGSMITH_TRACING="false")
        os.environ["WIN_PD_OVERRIDE_LOCAL_APPDATA"] = folder
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ.setdefault("QT_SCALE_FACTOR", "1.5")
        import qasync
        from PySide6.QtWidgets import QApplication

        app = QApplication([])
        file = named[0] if named else Path(__file__).with_name("window.png")
        with asyncio.Runner(loop_factory=lambda: qasync.QEventLoop(app)) as runner:
            runner.run(take(Path(folder), mode, file))


if __name__ == "__main__":
    main()
