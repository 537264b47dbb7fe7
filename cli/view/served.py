"""`graph view --serve`: print the link, open it, and serve until interrupted."""

from contextlib import closing

from moorline.cli.call import Call
from moorline.cli.view.browser import open_in_browser
from moorline.cli.view.guard import Link
from moorline.cli.view.server import listen, server_for
from moorline.memory.workspace import Workspace


def serve(call: Call) -> None:
    with closing(Workspace(call.folder, call.terminal)) as workspace, listen(call.arguments.port or 0) as listener:
        # Bad settings or a damaged store are better told here than in the browser.
        workspace.settings()
        workspace.read(lambda snapshot: None)
        link = Link.new(listener.getsockname()[1])
        call.answer({"url": str(link)}, lambda: f"Review at {link}\nPress Ctrl-C to stop.")
        call.out.flush()
        if not call.arguments.no_open and not open_in_browser(str(link)):
            call.terminal.warn("No browser could be opened. Open the link yourself.")
        server_for(workspace, link).run([listener])
