"""Adding MCP servers from pasted JSON."""

AGENT = """format = 1
[nodes.a]
kind = "agent"
"""
PASTED = """{"mcpServers": {
    "shop": {"command": "python", "args": ["shop.py"], "env": {"API_KEY": "marker-4711"}},
    "docs": {"url": "http://localhost/mcp"}
}}"""


def test_pasted_servers_become_a_nodes_tools_in_one_step(ui):
    ui.open(AGENT)
    project = ui.workspace.project
    ui.workspace.reveal(("a",))
    ui.click("Add a tool")
    ui.type("from JSON\n")
    dialog = ui.dialog()
    dialog.text.set_text(PASTED[:-1])
    ui.click("Add", dialog)
    ui.until(lambda: "line 4" in dialog.error)
    dialog.text.set_text(PASTED)
    ui.click("Add", dialog)
    ui.until(lambda: project.resources("tools"))
    assert project.root.node("a").settings["tools"] == ["shop", "docs"]
    assert "SHOP_API_KEY='marker-4711'" in (ui.folder / ".env").read_text()
    assert "marker" not in repr(project.resources("tools"))
    project.undo()
    assert not project.resources("tools") and "tools" not in project.root.node("a").settings
