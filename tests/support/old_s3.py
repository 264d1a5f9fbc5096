"""An S3 store on loopback that rejects checksum headers, as those older than boto3 1.36 do."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *details):
        pass

    @property
    def key(self):
        return urlsplit(self.path).path.removeprefix("/team").lstrip("/")

    def answer(self, status, body=b""):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def refuse(self, status, code):
        self.answer(status, f"<Error><Code>{code}</Code><Message>No</Message></Error>".encode())

    def sends_a_checksum(self):
        return any("checksum" in name.lower() for name in self.headers)

    def is_denied(self):
        return any(part in f"{self.command} {self.key}" for part in self.server.denied)

    def do_DELETE(self):
        if self.is_denied():
            return self.refuse(403, "AccessDenied")
        self.server.objects.pop(self.key, None)
        return self.answer(204)

    def do_PUT(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.is_denied():
            return self.refuse(403, "AccessDenied")
        if self.sends_a_checksum():
            return self.refuse(400, "InvalidArgument")
        if self.server.refusal:
            self.server.objects |= self.server.written_by_another
            return self.refuse(*self.server.refusal)
        self.server.objects[self.key] = body
        return self.answer(200)

    def do_GET(self):
        if not self.key:
            return self.answer(200, self.listing().encode())
        if self.is_denied():
            return self.refuse(403, "AccessDenied")
        if self.key not in self.server.objects:
            return self.refuse(404, "NoSuchKey")
        content = self.server.objects[self.key]
        if span := self.headers["Range"]:
            first, last = map(int, span.removeprefix("bytes=").split("-"))
            return self.answer(206, content[first : last + 1])
        return self.answer(200, content)

    def do_HEAD(self):
        self.do_GET()

    def listing(self):
        prefix = dict(parse_qsl(urlsplit(self.path).query))["prefix"]
        entries = set()
        for key in self.server.objects:
            if key.startswith(prefix):
                name, slash, _ = key.removeprefix(prefix).partition("/")
                entries.add(
                    f"<CommonPrefixes><Prefix>{prefix}{name}/</Prefix></CommonPrefixes>"
                    if slash
                    else f"<Contents><Key>{key}</Key></Contents>"
                )
        return f"<ListBucketResult>{''.join(sorted(entries))}</ListBucketResult>"


@contextmanager
def old_s3():
    """Start the store. Tests make it fail through three attributes.

    `refusal` is a status and error code with which every write fails. The objects in
    `written_by_another` then appear, as if another machine had written first. A request is denied
    if its method and key, as in "GET splits/1", contain a text in `denied`.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.objects, server.refusal, server.written_by_another = {}, None, {}
        server.denied = []
        endpoint = f"http://127.0.0.1:{server.server_port}"
        server.url = f"s3://key:secret@team?endpoint_url={endpoint}&region_name=us-east-1"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
