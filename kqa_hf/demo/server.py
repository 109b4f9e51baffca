"""Serving the page to this machine alone."""

import gradio as gr
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from kqa_hf.demo.views import STYLE
from kqa_hf.errors import InputError
from kqa_hf.tables import limits

_LOOPBACK = "127.0.0.1"


def serve(page: gr.Blocks, port: int | None) -> str:
    """Start serving, and return the address. These arguments outrank Gradio's variables."""
    # Another site could point a name of its own at this machine.
    own_names = Middleware(TrustedHostMiddleware, allowed_hosts=[_LOOPBACK, "localhost"])
    try:
        _, address, _ = page.launch(
            server_name=_LOOPBACK,
            server_port=port,
            share=False,
            app_kwargs={"middleware": [own_names]},
            max_file_size=limits.FILE_BYTES,
            theme=gr.themes.Base(font=["system-ui", "sans-serif"], font_mono=["monospace"]),
            css=STYLE,
            footer_links=[],
            run_history=False,
            enable_monitoring=False,
            ssr_mode=False,
            mcp_server=False,
            prevent_thread_lock=True,
            quiet=True,
        )
    except OSError as error:
        raise InputError("the port is in use or not allowed: name another with --port") from error
    return str(address)
