"""Threads in other programs' databases and on LangGraph servers, told as our own events."""

from ...protocol import outside

HANDLERS: dict[type, str] = {
    outside.ListThreads: ".outside.browsing:list_threads",
    outside.FetchThread: ".outside.browsing:fetch_thread",
    outside.CopyThread: ".outside.copying:copy_thread",
    outside.ListGraphs: ".outside.drawing:list_graphs",
    outside.DrawGraph: ".outside.drawing:draw_graph",
    outside.RunOnServer: ".outside.following:run",
    outside.AwaitServer: ".outside.rejoining:wait",
    outside.CancelOnServer: ".outside.following:cancel",
}
