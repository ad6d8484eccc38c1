"""A Maven repository that takes uploads from one login."""

import threading
from base64 import b64encode
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def repository_server(directory, user, password):
    """Gives its URL, and the paths that are put, in order."""
    login, uploads = f"Basic {b64encode(f'{user}:{password}'.encode()).decode()}", []

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=directory)

        def do_PUT(self):
            data = self.rfile.read(int(self.headers["Content-Length"]))
            if self.headers["Authorization"] != login:
                self.send_error(401)
                return
            path = directory / self.path.lstrip("/")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            uploads.append(self.path)
            self.send_response(201)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", uploads
        finally:
            server.shutdown()
