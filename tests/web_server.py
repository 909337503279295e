"""A web server on loopback that serves a folder, and misbehaves where it is told to."""
import http.server
import re
import threading
import urllib.parse


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        name = urllib.parse.unquote(urllib.parse.urlsplit(self.path).path)[1:]
        self.server.requests.append((name, self.headers["Range"], self.path))
        if faults := self.server.faults.get(name):
            return faults.pop(0)(self)
        if not (self.server.folder / name).is_file():
            return self.answer(404, b"not here")
        body = (self.server.folder / name).read_bytes()
        if not (self.headers["Range"] and self.server.knows_ranges):
            return self.answer(200, body)
        first, last = re.fullmatch(r"bytes=(\d*)-(\d+)", self.headers["Range"]).groups()
        first, last = (int(first), int(last)) if first else (len(body) - int(last), len(body) - 1)
        self.answer(206, body[first:last + 1], Content_Range=f"bytes {first}-{last}/{len(body)}")

    def log_message(self, *arguments):
        pass


class Server(http.server.ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.url = folder, f"http://127.0.0.1:{self.server_port}"
        self.knows_ranges = True
        self.requests = []
        self.faults = {}  # for a file, the functions that answer its next requests
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def handle_error(self, *arguments):
        """Clients hang up once they have enough."""

    def count(self, name):
        return sum(request[0] == name for request in self.requests)
