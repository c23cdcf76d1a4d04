"""A player for the HTTP dealer protocol, with nothing but the standard library.

Start it, and give its address to Cardhall as a bot:

    python examples/http_player.py 4000
    cardhall match holdem http://127.0.0.1:4000 call -o betting=spread -o stack=500 -o blinds=5,10
"""

import json
import sys
from wsgiref.simple_server import WSGIRequestHandler, make_server


def decide(request):
    """The chips to add: 0 checks or folds, `min` calls, and more raises."""
    ranks = [rank for suit, rank in request["hand"]]
    on_table = [rank for suit, rank in request["table"]]
    paired = ranks[0] == ranks[1] or any(rank in on_table for rank in ranks)
    high = any(rank in ("Q", "K", "A") for rank in ranks)
    if request["min"] > request["account"]:
        return 0
    if paired and request["can_raise"]:
        return min(request["min"] + min(request["limit"], request["pot"]), request["account"])
    return request["min"] if paired or high else 0


def application(environ, start_response):
    request = json.loads(environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"])))
    # After each hand, /chellengers_cards tells what was shown. This player keeps no notes.
    answer = decide(request) if environ["PATH_INFO"] == "/" else None
    start_response("200 OK", [("Content-Type", "application/json")])
    return [json.dumps(answer).encode()]


class Quiet(WSGIRequestHandler):
    def log_message(self, *args):
        pass


if __name__ == "__main__":
    port = int(sys.argv[1]) if len(sys.argv) > 1 else 4000
    with make_server("127.0.0.1", port, application, handler_class=Quiet) as server:
        print(f"Answering at http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()
