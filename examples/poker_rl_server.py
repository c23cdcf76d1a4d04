"""Start a poker table for two: python examples/poker_rl_server.py [PORT]

Then start two of poker_rl_person.py, poker_rl_limper.py and poker_rl_logic.py.
"""

import sys

from cardhall.compat.poker_rl import Server

port = int(sys.argv[1]) if len(sys.argv) > 1 else 5555
server = Server(2, host="127.0.0.1", port=port, hands=200)
server.accept_connections()
