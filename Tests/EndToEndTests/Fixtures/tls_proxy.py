"""A CONNECT proxy that gives one plain loopback server the face of an HTTPS one. It prints its port first.

Usage: tls_proxy.py SERVER_PORT CERTIFICATE KEY
"""

import contextlib
import socket
import socketserver
import ssl
import sys

PORT = int(sys.argv[1])
TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
TLS.load_cert_chain(sys.argv[2], sys.argv[3])


def read_head(connection):
    head = b""
    while not head.endswith(b"\r\n\r\n") and (byte := connection.recv(1)):
        head += byte
    return head


class Tunnel(socketserver.BaseRequestHandler):
    def handle(self):
        if not read_head(self.request).startswith(f"CONNECT 127.0.0.1:{PORT} ".encode()):
            return
        self.request.sendall(b"HTTP/1.1 200 Connection established\r\nContent-Length: 0\r\n\r\n")
        with (
            contextlib.suppress(OSError),
            TLS.wrap_socket(self.request, server_side=True) as client,
            socket.create_connection(("127.0.0.1", PORT)) as server,
        ):
            server.sendall(read_head(client))
            while chunk := server.recv(1 << 16):
                client.sendall(chunk)


with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as proxy:
    print(proxy.server_address[1], flush=True)
    proxy.serve_forever()
