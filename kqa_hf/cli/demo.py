"""`kqa demo`: serve a page to try the models on, until interrupted."""

import argparse
import os
import signal
import time
from tempfile import TemporaryDirectory

from kqa_hf.cli.extras import require_extra
from kqa_hf.errors import InputError
from kqa_hf.pipelines import pipeline

_LAST_PORT = 65535


def run(args: argparse.Namespace) -> None:
    require_extra("demo", "gradio")
    if args.port is not None and not 0 < args.port <= _LAST_PORT:
        raise InputError(f"the port must lie between 1 and {_LAST_PORT}, not {args.port}")
    # A `kill` or a closed terminal ends it as Ctrl-C does, so that the uploads are deleted.
    for name in {"SIGTERM", "SIGHUP"} & vars(signal).keys():
        signal.signal(getattr(signal, name), signal.default_int_handler)
    with TemporaryDirectory(prefix="kqa-demo-") as uploads:
        os.environ.update(GRADIO_TEMP_DIR=uploads, GRADIO_ANALYTICS_ENABLED="False")
        from kqa_hf.demo.page import build_page
        from kqa_hf.demo.server import serve

        page = build_page(pipeline("table-question-answering", args.model))
        print(f"Open {serve(page, args.port)} in a browser. Ctrl-C stops it.", flush=True)
        try:
            while True:
                time.sleep(60)
        finally:
            page.close(verbose=False)
