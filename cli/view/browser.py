"""Opening a page without ever waiting on the browser."""

import os
import subprocess
import sys
import threading

_OPEN = "import sys, webbrowser; sys.exit(not webbrowser.open(sys.argv[1]))"
_SECONDS_TO_FAIL = 2.0


def open_in_browser(url: str) -> bool:
    """False if it is known to have failed."""
    # `webbrowser` may wait for the browser to quit and lets it print, so it runs apart.
    # Without TERM it passes over text browsers, which cannot run the page.
    try:
        opener = subprocess.Popen(
            [sys.executable, "-I", "-c", _OPEN, url],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={name: value for name, value in os.environ.items() if name != "TERM"},
            start_new_session=True,
        )
    except OSError:
        return False
    reaper = threading.Thread(target=opener.wait, daemon=True)
    reaper.start()
    reaper.join(_SECONDS_TO_FAIL)
    return not opener.returncode
