"""Google's storage, emulated on loopback. Importing this keeps cloud libraries on this machine."""

import contextlib
import functools
import os
import socketserver
import sys
import threading
import uuid
from dataclasses import dataclass, field
from urllib.parse import unquote

import fsspec.config


class _Server(socketserver.TCPServer):
    request_queue_size = 64

    def handle_error(self, request, address):
        if not isinstance(sys.exception(), ConnectionError):  # a client may give up a download
            super().handle_error(request, address)


# The port is ours from the start, and refuses connections until a test asks for a bucket.
_SERVER = _Server(("127.0.0.1", 0), None, bind_and_activate=False)
_SERVER.server_bind()
VARIABLES = {
    "STORAGE_EMULATOR_HOST": f"http://127.0.0.1:{_SERVER.server_address[1]}",
    "FSSPEC_GS_TOKEN": "anon",
    "FSSPEC_GCS_TOKEN": "anon",
    # Without these three, libraries would ask a metadata address who and where they are.
    "GCSFS_NO_TELEMETRY": "1",
    "NO_GCE_CHECK": "true",
    "AWS_EC2_METADATA_DISABLED": "true",
    "GCSFS_EXPERIMENTAL_ZB_HNS_SUPPORT": "false",  # it needs gRPC, which the emulator lacks
}
os.environ.update(VARIABLES)
fsspec.config.set_conf_env(fsspec.config.conf)  # fsspec read the variables when it was imported


@dataclass
class Bucket:
    url: str
    requests: list[str] = field(default_factory=list)  # such as "GET /storage/v1/b/..."
    downloaded: int = 0  # bytes

    def downloads(self):
        return [request for request in self.requests if "alt=media" in request]


@contextlib.contextmanager
def serve_bucket():
    from gcp_storage_emulator.handlers.buckets import create_bucket
    from gcp_storage_emulator.server import RequestHandler
    from gcp_storage_emulator.storage import Storage

    name, storage = uuid.uuid4().hex, Storage(use_memory_fs=True)
    create_bucket(name, storage)
    bucket = Bucket(f"gs://{name}")

    class Handler(RequestHandler):
        def do_DELETE(self):
            if "upload_id=" in self.path:  # the emulator cannot cancel an upload; Google says 499
                self.send_error(499)
            else:
                super().do_DELETE()

        def send_header(self, name, value):
            if name == "Content-Length" and "alt=media" in self.path:
                bucket.downloaded += int(value)
            super().send_header(name, value)

        def log_request(self, *_):
            bucket.requests.append(f"{self.command} {unquote(self.path)}")

    _SERVER.RequestHandlerClass = functools.partial(Handler, storage)
    _SERVER.server_activate()
    threading.Thread(target=_SERVER.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield bucket
    finally:
        _SERVER.shutdown()
